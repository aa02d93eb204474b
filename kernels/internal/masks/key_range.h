// Reduces a comparison with a number to a range of integer keys.

#ifndef PLUCK_KERNELS_INTERNAL_MASKS_KEY_RANGE_H_
#define PLUCK_KERNELS_INTERNAL_MASKS_KEY_RANGE_H_

#include "absl/status/status.h"
#include "pluck/kernels/comparison.h"
#include "pluck/kernels/internal/simd/scan_loops.h"
#include "pluck/types/data_type.h"

namespace pluck::internal {

// Fills in a default-constructed `test`. Returns an error for types that have
// no order or are narrower than a byte.
absl::Status SetKeyRange(MLDataType type, const Comparison& comparison,
                         BitTest& test);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_MASKS_KEY_RANGE_H_
