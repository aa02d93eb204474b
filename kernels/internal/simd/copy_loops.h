// Loops that copy rows at given offsets. See loops.h. Internal.

#ifndef PLUCK_KERNELS_INTERNAL_SIMD_COPY_LOOPS_H_
#define PLUCK_KERNELS_INTERNAL_SIMD_COPY_LOOPS_H_

#include <cstddef>
#include <cstdint>

#include "pluck/kernels/internal/simd/loops.h"

namespace pluck::internal {

// Named by the bytes in a row. A range of sizes is copied by two moves that
// overlap in the middle, so nothing outside a row is touched.
enum class RowLoop : uint8_t {
  k1,
  k2,
  k3,
  k4,
  k5To7,
  k8,
  k9To15,
  k16,
  k17To31,
  k32,
  k33To63,
  k64,
  k65To96,
  k97To128,
  kWide,  // By aligned vectors.
  kMemcpy,
};
inline constexpr int kRowLoops = 16;

inline constexpr int64_t kWideRowBytes = 2 * kCacheLine + 1;

// Only rows narrower than this can be merged with their neighbours into one
// copy.
inline constexpr int64_t kMergedRowBytes = 32;

// Streaming stores write aligned pieces of this size.
inline constexpr int64_t kStreamBytes = 16;

// Copies `count` rows from source + offsets[i] to `out`, one after another.
struct RowCopy {
  const uint8_t* source;
  const int64_t* offsets;
  size_t count;
  size_t row_bytes;
  uint8_t* out;
  // Whether runs of consecutive rows are looked for, and copied as one.
  bool merge = false;
  // The loops that prefetch do so this many rows ahead. `offsets` has that many
  // entries after its `count`.
  size_t lookahead = 0;
  PrefetchRange next_indices = {};
  PrefetchRange next_source = {};
  // The bytes to skip after each row of the output. Only the CopyLoops for rows
  // of kMergedRowBytes or more take a gap.
  int64_t gap = 0;
};

// For each i in turn, writes or updates the row at to + to_offsets[i] by the
// row at from + from_offsets[i].
struct RowPairs {
  uint8_t* to;
  const int64_t* to_offsets;
  const uint8_t* from;
  const int64_t* from_offsets;
  size_t count;
  size_t row_bytes = 0;  // Of a row that is written.
  size_t lookahead = 0;  // How many rows ahead to prefetch, if any.
};

using PairLoop = void (*)(const RowPairs& pairs);

struct CopyLoops {
  using Copy = void (*)(const RowCopy& copy);

  // By [RowLoop][streams][prefetches rows]; null where there is no such loop.
  // Below kWideRowBytes, streaming needs `out` and `row_bytes` to be multiples
  // of kStreamBytes.
  Copy rows[kRowLoops][2][2];

  // By RowLoop. They prefetch the rows that they read.
  PairLoop pairs[kRowLoops];

  // Copies past the caches.
  void (*stream_bytes)(const uint8_t* in, size_t count, uint8_t* out);

  // Orders this thread's streaming stores before whatever it does next.
  void (*flush_streams)();

  // out[i] = the 8 bits of `in` from bit 8 * i + shift on, for shift in [1, 7].
  void (*shift_bytes)(const uint8_t* in, int shift, size_t count, uint8_t* out);
};

const CopyLoops& GetCopyLoops(int64_t target);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_COPY_LOOPS_H_
