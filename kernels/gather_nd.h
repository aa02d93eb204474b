// GatherND, as in ONNX opset 13: the last dimension of `indices` holds tuples
// of coordinates, each of which picks an element or a slice of `data`.
//
//   const float table[] = {0, 1, 10, 11, 20, 21};  // 3 rows of 2.
//   const int64_t points[] = {2, 1, 1, 0};
//   GatherND(context, {table, {3, 2}}, {points, {2, 2}});  // 21 10
//
// The first `batch_dims` dimensions are shared and must be equal. The indices
// and the output follow the rules in gather.h.

#ifndef PLUCK_KERNELS_GATHER_ND_H_
#define PLUCK_KERNELS_GATHER_ND_H_

#include <cstdint>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pluck/dispatch/context.h"
#include "pluck/shape/tensor_shape.h"
#include "pluck/types/tensor.h"
#include "pluck/types/tensor_view.h"

namespace pluck {

// indices[:-1] + data[batch_dims + indices[-1]:].
absl::StatusOr<TensorShape> InferGatherNDShape(const TensorShape& data,
                                               const TensorShape& indices,
                                               int64_t batch_dims = 0);

// May take scratch for strided data, as Gather does.
absl::StatusOr<Tensor> GatherND(const Context& context, const TensorView& data,
                                const TensorView& indices,
                                int64_t batch_dims = 0);

absl::Status GatherNDInto(const Context& context, const TensorView& data,
                          const TensorView& indices, int64_t batch_dims,
                          const MutableTensorView& out);

}  // namespace pluck

#endif  // PLUCK_KERNELS_GATHER_ND_H_
