#include "pluck/kernels/internal/picks/timed_prefetch.h"

#include <algorithm>
#include <chrono>

namespace pluck::internal {

int64_t PrefetchWhereSlow(
    const Tuning& tuning, int64_t total, const Sample& sample,
    absl::FunctionRef<int64_t(int64_t, int64_t, bool)> take) {
  using Clock = std::chrono::steady_clock;
  constexpr int64_t kMostSamples = 128;
  // The hardware prefetches within a row, so each later cache line adds less.
  const std::chrono::duration<double, std::nano> slow(
      static_cast<double>(tuning.prefetch_slow_ns) *
      static_cast<double>(sample.rows) *
      static_cast<double>(2 * kCacheLine + sample.row_bytes) /
      (2 * kCacheLine * Tuning::kSampleRows));
  int64_t done = 0;
  const auto take_next = [&](int64_t count, bool prefetches) {
    const int64_t end = std::min(total, done + count);
    done += take(done, end - done, prefetches);
    return done == end && done < total;
  };
  // The times for a sample's worth of items, or 0 while they are unknown. One
  // sample alone varies too much, so the first is a moving average.
  Clock::duration plain = {};
  Clock::duration prefetched = {};
  Clock::time_point start = Clock::now();
  for (int64_t samples = 16;; samples = std::min(2 * samples, kMostSamples)) {
    if (!take_next(sample.items, false)) return done;
    const Clock::time_point middle = Clock::now();
    plain =
        plain.count() == 0 ? middle - start : (plain + (middle - start)) / 2;
    const bool prefetches = plain >= slow && plain > prefetched * 7 / 8;
    if (!take_next(samples * sample.items, prefetches)) return done;
    start = Clock::now();
    if (prefetches) prefetched = (start - middle) / samples;
  }
}

size_t TakeTimedPicks(
    const Tuning& tuning, const PickRuns& picks, int64_t index_bytes,
    int64_t row_bytes, uint8_t* values,
    absl::FunctionRef<size_t(const PickRuns&, uint8_t*)> take) {
  PickRuns part = picks;
  return PrefetchWhereSlow(
      tuning, static_cast<int64_t>(picks.count),
      {Tuning::kSampleRows, Tuning::kSampleRows, row_bytes},
      [&](int64_t first, int64_t count, bool prefetches) {
        part.indices =
            static_cast<const uint8_t*>(picks.indices) + first * index_bytes;
        part.count = count;
        part.lookahead = prefetches ? picks.lookahead : 0;
        return static_cast<int64_t>(
            take(part, values + first * (row_bytes + picks.value_gap)));
      });
}

}  // namespace pluck::internal
