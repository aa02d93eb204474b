// Rows that the loops find straight from an array of indices, with no list of
// offsets in between. Gathers, scatters and bags all have such loops. See
// loops.h. Internal.

#ifndef PLUCK_KERNELS_INTERNAL_SIMD_PICK_RUNS_H_
#define PLUCK_KERNELS_INTERNAL_SIMD_PICK_RUNS_H_

#include <cstddef>
#include <cstdint>

#include "pluck/kernels/internal/simd/loops.h"

namespace pluck::internal {

// Pick i is the row at table + indices[i] * stride.
//
// A loop reads each index once as an unsigned number, and stops at the first
// that is not below `limit`. It returns how many picks came before that one.
// Negative indices, clipping, wrapping and errors are left to the caller.
struct PickRuns {
  size_t size() const { return runs * count; }

  const uint8_t* table;
  int64_t stride;
  uint64_t limit;
  const void* indices;  // Aligned.
  size_t count;
  size_t lookahead = 0;  // How many rows ahead to prefetch, if any.

  // There may be several runs of `count` picks. Each run's table and indices
  // are this many bytes after the last run's.
  size_t runs = 1;
  int64_t table_step = 0;
  int64_t index_step = 0;

  // A value starts the size of a row plus `value_gap` bytes after the one
  // before, and `run_gap` more if it starts a run. Only loops that gather or
  // convert take gaps, and the NarrowLookupLoops only `run_gap`.
  int64_t value_gap = 0;
  int64_t run_gap = 0;

  // The indices after a single run that may be read, only to prefetch.
  size_t later = 0;

  // Only the NarrowLookupLoops use these.
  size_t prefetch_bytes = 0;  // How far ahead of the indices and the output.
  PrefetchRange next_table = {};
  const int64_t* bases = nullptr;  // One for each pick, added to its address.
};

// Pairs each picked row in turn with the next of the rows at
// `values`. A gather's loop writes to the values, and a scatter's to the table.
using PickLoop = size_t (*)(const PickRuns& picks, size_t row_bytes,
                            uint8_t* values);

// The `limit` for an axis of `size` rows. A negative index is never below it.
inline uint64_t LimitOf(int64_t size, int64_t index_bytes, bool is_signed) {
  const uint64_t first_negative = uint64_t{1} << (8 * index_bytes - 1);
  const auto rows = static_cast<uint64_t>(size);
  return is_signed && first_negative < rows ? first_negative : rows;
}

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_PICK_RUNS_H_
