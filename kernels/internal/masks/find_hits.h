// The steps that test elements, which several operators share. Each plans,
// leaves its plan in the call, and runs it. Internal.

#ifndef PLUCK_KERNELS_INTERNAL_MASKS_FIND_HITS_H_
#define PLUCK_KERNELS_INTERNAL_MASKS_FIND_HITS_H_

#include <cstdint>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pluck/kernels/comparison.h"
#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/masks/bitmap.h"

namespace pluck::internal {

// Whether it is worth some checks to spare the scan of `x`, which may be
// invalid.
inline bool IsLongScan(const TensorView& x) { return x.size() >= 1 << 16; }

// What a scan may take for each element. A transposed input is faster with
// more.
enum class ScanScratch { kOneBit, kTwoBits };

// Checks `x`, which errors call `name`, and finds its hits: the elements that
// pass `comparison`, or if that is null, those that are not zero. The bitmap
// may end before `x` does, if no hit is left out.
absl::Status ScanHits(Call& call, const char* name, const TensorView& x,
                      const Comparison* comparison, BitmapStorage& storage,
                      ScanScratch scratch = ScanScratch::kTwoBits);

// Checks `x`, and counts the same hits with no bitmap.
absl::StatusOr<int64_t> CountHits(Call& call, const TensorView& x,
                                  const Comparison* comparison);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_MASKS_FIND_HITS_H_
