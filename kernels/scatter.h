// Scatter, the inverse of Gather: data[indices] = updates along an axis, or
// with a reduction as numpy.add.at. The updates are broadcast to the shape that
// Gather would give, so a single element is enough.
//
//   float totals[] = {0, 0, 0};
//   const int64_t ids[] = {2, 0, 2};
//   const float updates[] = {1, 10, 100};
//   ScatterOptions add;
//   add.reduction = Reduction::kAdd;
//   ScatterInPlace(context, {totals, {3}}, {ids, {3}}, {updates, {3}}, 0, add);
//   // totals is 10 0 101.
//
// These rules also hold for ScatterElements, ScatterND and MaskedScatter:
//
// - The result is that of a serial loop over the updates in row-major order,
//   bit for bit, whatever the target, the threads and the floating-point mode.
//   Only the payload of a NaN that arithmetic made may differ.
// - A call that fails has changed nothing. There are two exceptions. If memory
//   runs out while strings are copied, some may have been assigned. If another
//   thread changes an input during the call, the call gives an unspecified
//   result or an error, but touches no memory outside its tensors.
// - In place, no byte of an element that was not picked is written, even if the
//   call fails. So threads may update different elements of one tensor, unless
//   its packed elements share a byte.
// - To assign, float32 updates convert to float16 or bfloat16 data, and the
//   reverse.
// - The destination may have any strides. No input may overlap what is written.
//   But `out` may be the data itself.
// - With threads, a call may take up to 16 bytes of scratch for each stored
//   index, or 25 with weights. It goes on without that scratch if the
//   allocation fails. A serial call in place takes no scratch, unless it is a
//   mean.

#ifndef PLUCK_KERNELS_SCATTER_H_
#define PLUCK_KERNELS_SCATTER_H_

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
absl::StatusOr<TensorShape> InferScatterShape(const TensorShape& data,
                                              const TensorShape& indices,
                                              const TensorShape& updates,
                                              int64_t axis = 0);

// An updated copy of the data.
absl::StatusOr<Tensor> Scatter(const Context& context, const TensorView& data,
                               const TensorView& indices,
                               const TensorView& updates, int64_t axis = 0,
                               const ScatterOptions& options = {});

// Writes the updated copy to `out`, which has the data's type and shape.
absl::Status ScatterInto(const Context& context, const TensorView& data,
                         const TensorView& indices, const TensorView& updates,
                         int64_t axis, const MutableTensorView& out,
                         const ScatterOptions& options = {});

// Updates `data` itself. The cost depends on the number of updates, not on the
// size of the data, unless the reduction is a mean.
absl::Status ScatterInPlace(const Context& context,
                            const MutableTensorView& data,
                            const TensorView& indices,
                            const TensorView& updates, int64_t axis = 0,
                            const ScatterOptions& options = {});

}  // namespace pluck

#endif  // PLUCK_KERNELS_SCATTER_H_
