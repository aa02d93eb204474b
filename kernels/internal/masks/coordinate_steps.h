// The part of NonZero and FindWhere that follows the scan. Internal.

#ifndef PLUCK_KERNELS_INTERNAL_MASKS_COORDINATE_STEPS_H_
#define PLUCK_KERNELS_INTERNAL_MASKS_COORDINATE_STEPS_H_

#include <cstdint>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/call/mask.h"
#include "pluck/kernels/internal/call/output.h"
#include "pluck/kernels/internal/masks/bitmap.h"
#include "pluck/kernels/options.h"

namespace pluck::internal {

MLDataType CoordinateType(const NonZeroOptions& options);

// Checks the options, for an input of shape `x`.
absl::Status CheckCoordinates(const TensorShape& x,
                              const NonZeroOptions& options);

// The shape of the coordinates of `hits` hits. The options have been checked.
TensorShape CoordinatesShape(const TensorShape& x, int64_t hits,
                             const NonZeroOptions& options);

// Writes the coordinates of the bitmap's hits. The options have been checked.
absl::Status WriteCoordinates(Call& call, const Bitmap& bitmap,
                              const TensorShape& x,
                              const NonZeroOptions& options, Output& output);

// Returns the number of hits if it has made the whole call, and otherwise -1.
// The arguments need not have been checked. See tiny_mask.h.
int64_t TryTinyFind(const Context& context, const char* name, const Mask& x,
                    const NonZeroOptions& options, Output& output);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_MASKS_COORDINATE_STEPS_H_
