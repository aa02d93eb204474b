// BooleanMask: data[mask], as in NumPy.
//
//   const float table[] = {0, 1, 10, 11, 20, 21};  // 3 rows of 2.
//   const bool keep[] = {true, false, true};
//   BooleanMask(context, {table, {3, 2}}, {keep, {3}});  // 0 1 20 21
//
// The mask's shape equals the data's first dimensions, and its type is any that
// NonZero takes. A row is kept where the mask is not zero, so the result is
// [hits, the other dimensions...]. Takes the same scratch as NonZero.

#ifndef PLUCK_KERNELS_BOOLEAN_MASK_H_
#define PLUCK_KERNELS_BOOLEAN_MASK_H_

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/shape/tensor_shape.h"
#include "pluck/types/tensor.h"
#include "pluck/types/tensor_view.h"

namespace pluck {

// The first dimension is unknown, unless the mask has been scanned.
absl::StatusOr<TensorShape> InferBooleanMaskShape(const TensorShape& data,
                                                  const TensorShape& mask);
absl::StatusOr<TensorShape> InferBooleanMaskShape(const TensorShape& data,
                                                  const NonZeroScan& mask);

absl::StatusOr<Tensor> BooleanMask(const Context& context,
                                   const TensorView& data,
                                   const TensorView& mask);
absl::StatusOr<Tensor> BooleanMask(const Context& context,
                                   const TensorView& data,
                                   const NonZeroScan& mask);

// `out` has the inferred shape, with the number of hits first.
absl::Status BooleanMaskInto(const Context& context, const TensorView& data,
                             const TensorView& mask,
                             const MutableTensorView& out);
absl::Status BooleanMaskInto(const Context& context, const TensorView& data,
                             const NonZeroScan& mask,
                             const MutableTensorView& out);

}  // namespace pluck

#endif  // PLUCK_KERNELS_BOOLEAN_MASK_H_
