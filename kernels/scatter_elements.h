// ScatterElements, as in ONNX opset 18 and torch.scatter_reduce: the inverse of
// GatherElements. The updates are broadcast to the shape of the indices.
// scatter.h has the rules of all the scatters.
//
//   const float table[] = {0, 1, 10, 11, 20, 21};  // 3 rows of 2.
//   const int64_t columns[] = {1, 0, 1};
//   const float updates[] = {7, 8, 9};
//   ScatterElements(context, {table, {3, 2}}, {columns, {3, 1}},
//                   {updates, {3, 1}}, /*axis=*/1);  // 0 7 8 11 20 9

#ifndef PLUCK_KERNELS_SCATTER_ELEMENTS_H_
#define PLUCK_KERNELS_SCATTER_ELEMENTS_H_

#include <cstdint>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/options.h"
#include "pluck/shape/tensor_shape.h"
#include "pluck/types/tensor.h"
#include "pluck/types/tensor_view.h"

namespace pluck {

// Returns the data's shape, or an error if the three shapes are incompatible.
absl::StatusOr<TensorShape> InferScatterElementsShape(
    const TensorShape& data, const TensorShape& indices,
    const TensorShape& updates, int64_t axis = 0);

// An updated copy of the data.
absl::StatusOr<Tensor> ScatterElements(const Context& context,
                                       const TensorView& data,
                                       const TensorView& indices,
                                       const TensorView& updates,
                                       int64_t axis = 0,
                                       const ScatterOptions& options = {});

// Writes the updated copy to `out`, which has the data's type and shape.
absl::Status ScatterElementsInto(const Context& context, const TensorView& data,
                                 const TensorView& indices,
                                 const TensorView& updates, int64_t axis,
                                 const MutableTensorView& out,
                                 const ScatterOptions& options = {});

// Updates `data` itself. The cost depends on the number of updates, not on the
// size of the data.
absl::Status ScatterElementsInPlace(const Context& context,
                                    const MutableTensorView& data,
                                    const TensorView& indices,
                                    const TensorView& updates, int64_t axis = 0,
                                    const ScatterOptions& options = {});

}  // namespace pluck

#endif  // PLUCK_KERNELS_SCATTER_ELEMENTS_H_
