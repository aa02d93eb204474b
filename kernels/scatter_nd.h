// ScatterND, as in ONNX opset 18 and torch.index_put_: the inverse of GatherND.
// The updates are broadcast to the shape that GatherND would give. The mode
// applies to each coordinate of a tuple. scatter.h has the rules of all the
// scatters.
//
//   const float table[] = {0, 1, 10, 11, 20, 21};  // 3 rows of 2.
//   const int64_t points[] = {2, 1, 1, 0};
//   const float updates[] = {7, 8};
//   ScatterND(context, {table, {3, 2}}, {points, {2, 2}}, {updates, {2}});
//   // 0 1 8 11 20 7

#ifndef PLUCK_KERNELS_SCATTER_ND_H_
#define PLUCK_KERNELS_SCATTER_ND_H_

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/options.h"
#include "pluck/shape/tensor_shape.h"
#include "pluck/types/tensor.h"
#include "pluck/types/tensor_view.h"

namespace pluck {

// Returns the data's shape, or an error if the three shapes are incompatible.
absl::StatusOr<TensorShape> InferScatterNDShape(const TensorShape& data,
                                                const TensorShape& indices,
                                                const TensorShape& updates);

// An updated copy of the data.
absl::StatusOr<Tensor> ScatterND(const Context& context, const TensorView& data,
                                 const TensorView& indices,
                                 const TensorView& updates,
                                 const ScatterOptions& options = {});

// Writes the updated copy to `out`, which has the data's type and shape.
absl::Status ScatterNDInto(const Context& context, const TensorView& data,
                           const TensorView& indices, const TensorView& updates,
                           const MutableTensorView& out,
                           const ScatterOptions& options = {});

// Updates `data` itself. The cost depends on the number of updates, not on the
// size of the data.
absl::Status ScatterNDInPlace(const Context& context,
                              const MutableTensorView& data,
                              const TensorView& indices,
                              const TensorView& updates,
                              const ScatterOptions& options = {});

}  // namespace pluck

#endif  // PLUCK_KERNELS_SCATTER_ND_H_
