// The part of NonZero and FindWhere that follows the scan. Internal.

#ifndef PLUCK_KERNELS_HITS_H_
#define PLUCK_KERNELS_HITS_H_

#include <cstdint>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pluck/kernels/arguments/options.h"
#include "pluck/kernels/call.h"
#include "pluck/kernels/masks/bitmap.h"
#include "pluck/kernels/output.h"

namespace pluck::internal {

MLDataType CoordinateType(const NonZeroOptions& options);

// Checks the options, for an input of shape `x`.
absl::Status CheckCoordinates(const TensorShape& x,
                              const NonZeroOptions& options);

// The shape of the coordinates of `hits` hits. The options have been checked.
TensorShape CoordinatesShape(const TensorShape& x, int64_t hits,
                             const NonZeroOptions& options);

// Writes the coordinates of the bitmap's hits, likewise.
absl::Status WriteCoordinates(Call& call, const Bitmap& bitmap,
                              const TensorShape& x,
                              const NonZeroOptions& options, Output& output);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_HITS_H_
