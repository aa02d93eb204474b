// Loops that copy, combine and count the words of bitmaps. See loops.h.
// Internal.

#ifndef PLUCK_KERNELS_INTERNAL_SIMD_BIT_LOOPS_H_
#define PLUCK_KERNELS_INTERNAL_SIMD_BIT_LOOPS_H_

#include <cstddef>
#include <cstdint>

#include "pluck/kernels/internal/simd/loops.h"

namespace pluck::internal {

enum class BitOperation : uint8_t { kAnd, kOr, kNot };
inline constexpr int kBitOperations = 3;

// A matrix of bits whose row r has `columns` bits, from bit first + r * stride
// of `words` on. The word after the one with its last bit may be read.
struct BitMatrix {
  const uint64_t* words;
  int64_t first;
  int64_t stride;
  int64_t rows;
  int64_t columns;
};

inline constexpr int64_t kMostCountedColumns = 512;

struct BitLoops {
  // These two return the number of set bits in `out`.

  // kNot ignores `b`.
  int64_t (*combine[kBitOperations])(const uint64_t* a, const uint64_t* b,
                                     size_t words, uint64_t* out);
  // Copies bits that start `shift` bits into the first byte. If `shift` is not
  // 0, reads one byte past the last whole word.
  int64_t (*copy)(const uint8_t* in, int shift, size_t words, uint64_t* out);

  // These two add the set bits of each row, or each column, to its total.

  void (*count_rows)(const BitMatrix& bits, int64_t* totals);
  // For at most kMostCountedColumns.
  void (*count_columns)(const BitMatrix& bits, int64_t* totals);
};

const BitLoops& GetBitLoops(int64_t target);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_BIT_LOOPS_H_
