// The loop that goes on where a lookup of single numbers has stopped. For
// those, a block of offsets would take half as long again.

#ifndef PLUCK_KERNELS_INTERNAL_GATHER_REPAIRING_LOOP_H_
#define PLUCK_KERNELS_INTERNAL_GATHER_REPAIRING_LOOP_H_

#include <cstdint>

#include "pluck/kernels/internal/layout/element_kind.h"
#include "pluck/kernels/internal/simd/lookup_loops.h"
#include "pluck/kernels/options.h"

namespace pluck::internal {

// For signed indices with no padding index, on an axis of `size` rows that are
// `stride` bytes apart. Returns null if there is no such loop.
inline PickLoop RepairingLoop(int64_t target, IndexMode mode, int64_t size,
                              int64_t stride, int64_t row_bytes,
                              int64_t index_bytes) {
  if (!IsLaneWidth(row_bytes) || stride != row_bytes || index_bytes < 4 ||
      size == 0 || size > INT32_MAX) {
    return nullptr;
  }
  const Repair repair = mode == IndexMode::kClip   ? Repair::kClip
                        : mode == IndexMode::kWrap ? Repair::kWrap
                                                   : Repair::kFromEnd;
  return GetNarrowLookupLoops(target)
      .repairing[static_cast<int>(repair)][index_bytes == 8][Log2(row_bytes)];
}

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_GATHER_REPAIRING_LOOP_H_
