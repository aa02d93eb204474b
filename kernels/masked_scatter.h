// MaskedScatter: data[mask] = values, as in NumPy.
//
//   float x[] = {7, 8, 9};
//   const bool mask[] = {true, false, true};
//   const float values[] = {1, 2};
//   MaskedScatterInPlace(context, {x, {3}}, {mask, {3}}, {values, {2}});
//   // x is 1 8 2.
//
// The mask has the shape of the data's first dimensions, and picks a row where
// it is not zero. The values are broadcast to [hits, the other dimensions...],
// so a single element is enough. Values with too few or too many rows are an
// error.
//
// scatter.h has the rules of all the scatters. Scratch is one bit for each
// element of the mask.

#ifndef PLUCK_KERNELS_MASKED_SCATTER_H_
#define PLUCK_KERNELS_MASKED_SCATTER_H_

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/kernels/options.h"
#include "pluck/shape/tensor_shape.h"
#include "pluck/types/tensor.h"
#include "pluck/types/tensor_view.h"

namespace pluck {

// Returns the data's shape, or an error if the three shapes are incompatible.
absl::StatusOr<TensorShape> InferMaskedScatterShape(const TensorShape& data,
                                                    const TensorShape& mask,
                                                    const TensorShape& values);

// An updated copy of the data.
absl::StatusOr<Tensor> MaskedScatter(const Context& context,
                                     const TensorView& data,
                                     const TensorView& mask,
                                     const TensorView& values,
                                     const MaskedScatterOptions& options = {});

// Writes the updated copy to `out`, which has the data's type and shape.
absl::Status MaskedScatterInto(const Context& context, const TensorView& data,
                               const TensorView& mask, const TensorView& values,
                               const MutableTensorView& out,
                               const MaskedScatterOptions& options = {});

// Updates `data` itself. The cost depends on the size of the mask and the
// values, not of the data.
absl::Status MaskedScatterInPlace(const Context& context,
                                  const MutableTensorView& data,
                                  const TensorView& mask,
                                  const TensorView& values,
                                  const MaskedScatterOptions& options = {});

// These overloads take a mask that has been scanned.
absl::StatusOr<Tensor> MaskedScatter(const Context& context,
                                     const TensorView& data,
                                     const NonZeroScan& mask,
                                     const TensorView& values,
                                     const MaskedScatterOptions& options = {});
absl::Status MaskedScatterInto(const Context& context, const TensorView& data,
                               const NonZeroScan& mask,
                               const TensorView& values,
                               const MutableTensorView& out,
                               const MaskedScatterOptions& options = {});
absl::Status MaskedScatterInPlace(const Context& context,
                                  const MutableTensorView& data,
                                  const NonZeroScan& mask,
                                  const TensorView& values,
                                  const MaskedScatterOptions& options = {});

}  // namespace pluck

#endif  // PLUCK_KERNELS_MASKED_SCATTER_H_
