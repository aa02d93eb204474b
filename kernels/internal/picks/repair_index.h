// Clips or wraps an index that is outside its axis.

#ifndef PLUCK_KERNELS_INTERNAL_PICKS_REPAIR_INDEX_H_
#define PLUCK_KERNELS_INTERNAL_PICKS_REPAIR_INDEX_H_

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "pluck/kernels/options.h"

namespace pluck::internal {

// The mode is kClip or kWrap, and the axis is not empty.
template <typename T>
int64_t RepairIndex(T value, int64_t size, IndexMode mode) {
  if (mode == IndexMode::kClip) {
    return static_cast<int64_t>(
        std::min<uint64_t>(std::max<T>(value, 0), size - 1));
  }
  // Most such indices are just past the end. A subtraction avoids a division,
  // which takes as long as copying dozens of elements.
  if (static_cast<uint64_t>(value) / 2 < static_cast<uint64_t>(size)) {
    return static_cast<int64_t>(value) - size;
  }
  if constexpr (std::is_signed_v<T>) {
    const int64_t rest = value % size;
    return rest < 0 ? rest + size : rest;
  } else {
    return static_cast<int64_t>(value % static_cast<uint64_t>(size));
  }
}

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_PICKS_REPAIR_INDEX_H_
