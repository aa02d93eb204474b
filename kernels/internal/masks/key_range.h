// Reduces a comparison with a number to a range of integer keys.

#ifndef PLUCK_KERNELS_INTERNAL_MASKS_KEY_RANGE_H_
#define PLUCK_KERNELS_INTERNAL_MASKS_KEY_RANGE_H_

#include "absl/status/statusor.h"
#include "pluck/kernels/comparison.h"
#include "pluck/kernels/internal/simd/scan_loops.h"
#include "pluck/types/data_type.h"

namespace pluck::internal {

// An error for types that have no order or are narrower than a byte.
absl::StatusOr<BitTest> KeyRange(MLDataType type, const Comparison& comparison);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_MASKS_KEY_RANGE_H_
