// Loops that copy elements of 1, 2, 4 or 8 bytes which are not next to each
// other in memory. See loops.h. Internal.

#ifndef PLUCK_KERNELS_INTERNAL_SIMD_STRIDED_LOOPS_H_
#define PLUCK_KERNELS_INTERNAL_SIMD_STRIDED_LOOPS_H_

#include <cstddef>
#include <cstdint>

#include "pluck/kernels/internal/simd/copy_loops.h"

namespace pluck::internal {

// The strides that a line can have for a loop of its own.
enum class LineLoop : uint8_t {
  kRepeated,    // 0.
  kReversed,    // Minus one element.
  kEveryOther,  // Two elements. The loop also reads those between.
};
inline constexpr int kLineLoops = 3;

// A transposition works on square tiles whose sides are this long.
inline constexpr int64_t kTileSideBytes = 16;

// Copies a matrix whose columns are contiguous to one whose lines are: element
// i of the column at source + offsets[j] goes to element j of output line i.
struct Transposition {
  const uint8_t* source;
  const int64_t* offsets;
  size_t columns;
  size_t lines;
  uint8_t* out;
  size_t out_stride;  // The bytes from one output line to the next.
};

// A Transposition of a matrix of bits, which are ORed into `out`. Offsets count
// bits. Reads up to a word past the end of a column.
struct BitTransposition {
  const uint64_t* source;
  int64_t origin;  // Added to each offset.
  const int64_t* offsets;
  size_t columns;
  size_t lines;
  uint64_t* out;
  int64_t out_origin;
  int64_t out_stride;
};

// For each pair of rows in turn, copies a line of `elements`, which are a fixed
// step apart in each row.
struct LinePairs {
  RowPairs rows;  // Their `row_bytes` is not used.
  int64_t elements;
  int64_t to_step;
  int64_t from_step;
};

using LinePairLoop = void (*)(const LinePairs& lines);

struct StridedLoops {
  // By [LineLoop][log2 of an element's bytes]. Each row of the RowCopy is a
  // line. Its offset locates the line's first element, and `row_bytes` is the
  // line's size in the output.
  CopyLoops::Copy lines[kLineLoops][4];

  // For rows of one element whose offsets are evenly spaced, so that only the
  // first two need be read. By log2 of an element's bytes.
  CopyLoops::Copy evenly_spaced[4];

  // By log2 of an element's bytes.
  LinePairLoop line_pairs[4];

  // By log2 of an element's bytes.
  void (*transpose[4])(const Transposition& transposition);

  void (*transpose_bits)(const BitTransposition& transposition);
};

const StridedLoops& GetStridedLoops(int64_t target);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_STRIDED_LOOPS_H_
