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

  // Picks that are simply indices into one table, in an aligned array.
  struct Run {
    int64_t count = 0;
    const void* indices = nullptr;
    int64_t index_bytes = 0;
    int64_t table_offset = 0;
    IndexedAxis axis = {};
  };

  // The run from pick `first` on, if there is one worth a call of its own.
  virtual Run RunAt(int64_t /*first*/) const { return {}; }

  // The memory that resolving them will read, if it is worth prefetching.
  virtual Upcoming Memory(int64_t /*first*/, int64_t /*count*/) const {
    return {};
  }
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_PLAN_PICKS_H_
