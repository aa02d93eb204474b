// Prefetches rows only where they are slow to arrive.
//
// Prefetching can double the speed of rows that come from memory, but it costs
// narrow rows up to a third if a cache holds them. The table's size cannot tell
// which is the case: that depends on the indices, on earlier calls, and on the
// cache's other users. So a call times a few picks without prefetching, and
// treats the next ones accordingly. No result depends on the choice.

#ifndef PLUCK_KERNELS_INTERNAL_PICKS_TIMED_PREFETCH_H_
#define PLUCK_KERNELS_INTERNAL_PICKS_TIMED_PREFETCH_H_

#include <cstddef>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "pluck/dispatch/tuning.h"
#include "pluck/kernels/internal/simd/loops.h"
#include "pluck/kernels/internal/simd/pick_runs.h"

namespace pluck::internal {

// The items that are timed at once, and the rows that they read.
struct Sample {
  int64_t items;
  int64_t rows;
  int64_t row_bytes;
};

// Calls take(first, count, prefetches) for consecutive parts of `total` items.
// It returns how many of them it took. If that is not all, this stops. Returns
// the number of items that were taken.
//
// The caches fill as the call goes on, so later samples revise the choice.
// Prefetching also stops where it proves clearly slower than the samples.
int64_t PrefetchWhereSlow(
    const Tuning& tuning, int64_t total, const Sample& sample,
    absl::FunctionRef<int64_t(int64_t, int64_t, bool)> take);

// Rows of up to this size are not prefetched if they are too few to time.
inline constexpr int64_t kUntimedNarrowBytes = kCacheLine / 2;

// The long calls of TakePicks.
size_t TakeTimedPicks(
    const Tuning& tuning, const PickRuns& picks, int64_t index_bytes,
    int64_t row_bytes, uint8_t* values,
    absl::FunctionRef<size_t(const PickRuns&, uint8_t*)> take);

// For a gather or a scatter. take(part, values) runs a PickLoop on a part of
// the picks, which has their `lookahead` only where that gains.
template <typename Take>
[[gnu::always_inline]] inline size_t TakePicks(
    const Tuning& tuning, PickRuns& picks, int64_t index_bytes,
    int64_t row_bytes, uint8_t* values, const Take& take) {
  // Beside wider rows, prefetches cost too little to matter.
  constexpr int64_t kFewestUntimedBytes = 2 * kCacheLine;
  if (picks.lookahead != 0 && row_bytes < kFewestUntimedBytes &&
      tuning.prefetch_slow_ns != 0) {
    if (picks.runs == 1 && picks.count >= 4 * Tuning::kSampleRows)
      return TakeTimedPicks(tuning, picks, index_bytes, row_bytes, values,
                            take);
    if (row_bytes <= kUntimedNarrowBytes) picks.lookahead = 0;
  }
  return take(picks, values);
}

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_PICKS_TIMED_PREFETCH_H_
