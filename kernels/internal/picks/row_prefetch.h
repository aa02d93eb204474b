// How far ahead to prefetch picked rows. Gathers, scatters and bags share the
// rule.

#ifndef PLUCK_KERNELS_INTERNAL_PICKS_ROW_PREFETCH_H_
#define PLUCK_KERNELS_INTERNAL_PICKS_ROW_PREFETCH_H_

#include <algorithm>
#include <cstdint>

#include "absl/numeric/bits.h"
#include "pluck/dispatch/tuning.h"

namespace pluck::internal {

// The traffic that takes as long as fetching one picked row from a table of
// this size. Beyond every cache, a narrow row waits for memory and for the TLB.
inline int64_t TrafficOfRow(int64_t table_bytes, int64_t row_bytes) {
  constexpr int64_t kBeyondCaches = int64_t{64} << 20;
  return table_bytes >= kBeyondCaches ? std::max<int64_t>(row_bytes, 128)
                                      : row_bytes;
}

// The rows that make up about `bytes`, but no more than Tuning::prefetch_rows.
// It avoids a division, which would show in a short call.
inline int64_t RowsAhead(const Tuning& tuning, int64_t bytes,
                         int64_t row_bytes) {
  const int shift = absl::bit_width(static_cast<uint64_t>(row_bytes) >> 1);
  return std::min(tuning.prefetch_rows, ((bytes - 1) >> shift) + 1);
}

// For a gather or a scatter whose rows come from `reach` bytes, and that
// prefetches from `least` bytes on. 0 means that it does not prefetch.
inline int64_t RowsToPrefetch(const Tuning& tuning, int64_t reach,
                              int64_t least, int64_t row_bytes) {
  // Beside a long row, prefetches cost nothing, and they gain even from L2.
  constexpr int64_t kLongRowBytes = 1024;
  if (row_bytes >= kLongRowBytes) least /= 16;
  if (reach < least || row_bytes > tuning.prefetch_max_row_bytes) return 0;
  return RowsAhead(tuning, tuning.prefetch_bytes, row_bytes);
}

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_PICKS_ROW_PREFETCH_H_
