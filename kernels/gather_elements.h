// GatherElements, as in ONNX opset 13 and torch.gather: one element of `data`
// for each index. For a matrix and axis 0, out[i][j] = data[indices[i][j]][j].
//
//   const float table[] = {0, 1, 10, 11, 20, 21};  // 3 rows of 2.
//   const int64_t columns[] = {1, 0, 1};
//   GatherElements(context, {table, {3, 2}}, {columns, {3, 1}}, /*axis=*/1);
//   // 1 10 21
//
// The indices have the data's rank, and are no larger than the data in any
// dimension but the axis. The indices and the output follow the rules in
// gather.h.

#ifndef PLUCK_KERNELS_GATHER_ELEMENTS_H_
#define PLUCK_KERNELS_GATHER_ELEMENTS_H_

#include <cstdint>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pluck/dispatch/context.h"
#include "pluck/shape/tensor_shape.h"
#include "pluck/types/tensor.h"
#include "pluck/types/tensor_view.h"

namespace pluck {

// The shape of the indices.
absl::StatusOr<TensorShape> InferGatherElementsShape(const TensorShape& data,
                                                     const TensorShape& indices,
                                                     int64_t axis = 0);

absl::StatusOr<Tensor> GatherElements(const Context& context,
                                      const TensorView& data,
                                      const TensorView& indices,
                                      int64_t axis = 0);

absl::Status GatherElementsInto(const Context& context, const TensorView& data,
                                const TensorView& indices, int64_t axis,
                                const MutableTensorView& out);

}  // namespace pluck

#endif  // PLUCK_KERNELS_GATHER_ELEMENTS_H_
