// Loops that hold a whole table in registers, and look up a vector of bytes at
// a time. See loops.h. Internal.

#ifndef PLUCK_KERNELS_INTERNAL_SIMD_REGISTER_LOOPS_H_
#define PLUCK_KERNELS_INTERNAL_SIMD_REGISTER_LOOPS_H_

#include <cstddef>
#include <cstdint>

#include "pluck/kernels/internal/simd/loops.h"

namespace pluck::internal {

// One shuffle picks from this many bytes, called a part. A table has 1, 2, 4, 8
// or 16 parts, and a lookup costs a shuffle and a blend for each.
inline constexpr int64_t kPartBytes = 16;
inline constexpr int64_t kMaxParts = 16;
inline constexpr int64_t kMaxRegisterBytes = kPartBytes * kMaxParts;

// The number of parts for a table of up to kMaxRegisterBytes bytes, as its
// log2.
constexpr int LogPartsFor(int64_t bytes) {
  int log = 0;
  while (kPartBytes << log < bytes) ++log;
  return log;
}

// A table of rows of 1, 2 or 4 bytes, for indices of one byte. Plane b has byte
// b of every row, and the planes lie end to end, each a whole table of parts.
struct PlaneLookup {
  const uint8_t* planes;
  uint8_t last_row;
  const uint8_t* indices;
  size_t count;
  uint8_t* out;
};

// Applies one pattern to many tables: for each table, out[i] =
// table[pattern[i]].
struct PatternLookup {
  const uint8_t* tables;
  size_t table_stride;
  size_t count;
  const uint8_t* pattern;  // kCacheLine bytes at least can be read.
  size_t pattern_bytes;
  uint8_t* out;
  int64_t out_stride;
};

// Makes the output of a few small slabs by byte shuffles. Each vector of the
// output is put together from several loads, called windows.
struct Shuffle {
  static constexpr int64_t kBytes = 16;
  static constexpr int64_t kMaxVectors = 8;
  static constexpr int64_t kMaxWindows = 4;
  static constexpr uint8_t kZero = 0x80;  // In a pattern: not from this window.

  size_t vectors;
  size_t in_step;
  size_t out_step;  // May be less than is stored; the next step overwrites it.
  size_t starts[kMaxVectors][kMaxWindows];
  alignas(kBytes) uint8_t patterns[kMaxVectors][kMaxWindows][kBytes];
};

struct RegisterLoops {
  // Returns how many rows it did: whole vectors, up to the first vector that
  // has an index above `last_row`. By [log2 of a row's bytes][log2 of the
  // parts]; null if all planes together have more than kMaxParts.
  size_t (*by_planes[3][5])(const PlaneLookup& lookup);

  // By log2 of the parts. Reads all parts of each table. If the pattern is less
  // than kCacheLine bytes, may write that many for each table.
  void (*by_pattern[5])(const PatternLookup& lookup);

  // By [windows - 1][has one vector]. Each step may read and write up to
  // Shuffle::kBytes past its own slabs and their output.
  void (*shuffle[Shuffle::kMaxWindows][2])(const Shuffle& shuffle,
                                           const uint8_t* in, size_t steps,
                                           uint8_t* out);
};

const RegisterLoops& GetRegisterLoops(int64_t target);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_REGISTER_LOOPS_H_
