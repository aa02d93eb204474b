// Gather, as in ONNX opset 13 and numpy.take: slices of `data` along an axis.
//
//   const float table[] = {0, 1, 10, 11, 20, 21};  // 3 rows of 2.
//   const int64_t ids[] = {2, 0};
//   Gather(context, {table, {3, 2}}, {ids, {2}});  // 20 21 0 1
//
// Indices are integers of any width and rank, and negative ones count from the
// end. A bad index is an OutOfRange error that names the first one, even if the
// output is empty.

#ifndef PLUCK_KERNELS_GATHER_H_
#define PLUCK_KERNELS_GATHER_H_

#include <cstdint>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/options.h"
#include "pluck/shape/tensor_shape.h"
#include "pluck/types/tensor.h"
#include "pluck/types/tensor_view.h"

namespace pluck {

// data[:axis] + indices[batch_dims:] + data[axis + 1:]. Unknown dimensions are
// carried through.
absl::StatusOr<TensorShape> InferGatherShape(const TensorShape& data,
                                             const TensorShape& indices,
                                             int64_t axis = 0,
                                             const GatherOptions& options = {});

// If strided data is picked many times over, Gather may take scratch for a
// contiguous copy, by default 32 MiB at most. If the allocation fails, Gather
// goes on without the copy.
absl::StatusOr<Tensor> Gather(const Context& context, const TensorView& data,
                              const TensorView& indices, int64_t axis = 0,
                              const GatherOptions& options = {});

// `out` has the result's type and the inferred shape, with any strides, and
// overlaps no input. After an error its contents are unspecified. Allocates
// nothing but strings.
absl::Status GatherInto(const Context& context, const TensorView& data,
                        const TensorView& indices, int64_t axis,
                        const MutableTensorView& out,
                        const GatherOptions& options = {});

}  // namespace pluck

#endif  // PLUCK_KERNELS_GATHER_H_
