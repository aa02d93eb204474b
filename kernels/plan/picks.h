// Which rows an operator selects: indices or a bitmap, as offsets.

#ifndef PLUCK_KERNELS_PLAN_PICKS_H_
#define PLUCK_KERNELS_PLAN_PICKS_H_

#include <cstdint>

#include "pluck/dispatch/tuning.h"
#include "pluck/kernels/simd/loops.h"

namespace pluck::internal {

inline constexpr int64_t kMaxLookahead = 256;

// Some picks, on a task's stack. Once here they cannot change, whatever another
// thread does to the indices.
struct Block {
  static constexpr int64_t kCapacity = kMaxBlockRows + kMaxLookahead;

  alignas(kCacheLine) int64_t offsets[kCapacity];
  // The rows that take the fill value, in order. Their offsets are harmless.
  int64_t fill_count;
  uint16_t fills[kCapacity];
};

// Tasks share one of these.
class Picks {
 public:
  virtual ~Picks() = default;

  // Puts the picks [first, first + count) in `block`. False if one is invalid.
  virtual bool Resolve(int64_t first, int64_t count, Block& block) = 0;

  // If pick i is simply row number indices[i] of contiguous rows, in an aligned
  // array of 4- or 8-byte integers: where they are, from pick `first` on.
  struct Plain {
    const void* indices = nullptr;
    bool is_wide = false;
    int64_t rows = 0;
  };
  virtual Plain AsPlain(int64_t /*first*/) const { return {}; }

  // The memory that resolving them will read, if it is worth prefetching.
  virtual Upcoming Memory(int64_t /*first*/, int64_t /*count*/) const {
    return {};
  }
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_PLAN_PICKS_H_
