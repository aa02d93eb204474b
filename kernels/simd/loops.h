// The loops that are compiled for every target, as tables of function pointers.
// They know widths and counts, but no element types, shapes or errors. Unless
// it says otherwise, a loop takes any address and touches only the bytes that
// it is given. Internal.

#ifndef PLUCK_KERNELS_SIMD_LOOPS_H_
#define PLUCK_KERNELS_SIMD_LOOPS_H_

#include <cstddef>
#include <cstdint>

namespace pluck::internal {

inline constexpr size_t kCacheLine = 64;

// How far, in bytes, a loop may spill past the end of a scratch array.
inline constexpr size_t kSpill = 128;

// One axis that an index selects on.
struct IndexedAxis {
  int64_t size;
  int64_t stride;
  int64_t wrap;  // Added to a negative index: `size`, or 0 to reject it.
};

struct IndexLoops {
  // Turns `count` tuples of aligned indices into offsets, each the sum of index
  // times stride. Returns how many it did: the whole vectors, or 0 if one of
  // them is out of range. Sizes and strides fit in 32 signed bits.
  using Resolve = size_t (*)(const void* indices, size_t count,
                             const IndexedAxis* axes, int64_t* offsets);

  // For single indices, by [is signed][log2 of the width].
  Resolve singles[2][4];
  // For int32 and int64 tuples of 2 to 4, by [is int64][depth - 2].
  Resolve tuples[2][3];

  // offsets[i] += start + i * step.
  void (*add_ramp)(int64_t start, int64_t step, size_t count, int64_t* offsets);
};

// Memory to prefetch in order, spread over a loop. Nothing is read from it.
struct Upcoming {
  uintptr_t begin = 0;
  size_t bytes = 0;
};

// Copies `count` rows from source + offsets[i] to `out`, end to end.
struct RowCopy {
  const uint8_t* source;
  const int64_t* offsets;  // There are count + lookahead.
  size_t count;
  size_t row_bytes;
  uint8_t* out;
  size_t lookahead = 0;  // Prefetches the row this far on, unless 0.
  bool stream = false;   // The caller ends with flush_streams.
  // Only for aligned rows of 4 or 8 bytes whose offsets fit in 32 bits.
  bool hardware_gather = false;
  Upcoming next_indices = {};
  Upcoming next_source = {};
};

// Checks and copies in one step: out[i] = table[indices[i]].
struct Lookup {
  const uint8_t* table;
  uint64_t table_rows;
  size_t row_bytes;
  const void* indices;  // Aligned, and read as unsigned.
  size_t index_bytes;   // 4 or 8.
  size_t count;
  uint8_t* out;
  Upcoming next_table;
};

// Makes the output of a few small slabs by byte shuffles: each 16 bytes of it
// from `windows` loads of 16 bytes.
struct Shuffle {
  static constexpr size_t kBytes = 16;
  static constexpr size_t kMaxVectors = 8;
  static constexpr size_t kMaxWindows = 4;
  static constexpr uint8_t kZero = 0x80;

  size_t vectors;
  size_t windows;
  size_t in_step;
  size_t out_step;  // May be less than is stored; the next step overwrites it.
  size_t starts[kMaxVectors][kMaxWindows];
  alignas(kBytes) uint8_t patterns[kMaxVectors][kMaxWindows][kBytes];
};

struct CopyLoops {
  void (*copy_rows)(const RowCopy& copy);
  // Returns how many rows it did: those before the first index outside the
  // table, or none if it has no loop for their size.
  size_t (*look_up)(const Lookup& lookup);
  void (*shuffle)(const Shuffle& shuffle, const uint8_t* in, size_t steps,
                  uint8_t* out);
  // out[i] = the 8 bits of `in` from bit 8 * i + shift on, for shift in [1, 7].
  void (*shift_bytes)(const uint8_t* in, int shift, size_t count, uint8_t* out);
  // Copies past the caches.
  void (*stream_bytes)(const uint8_t* in, size_t count, uint8_t* out);
  // Orders this thread's streaming stores before whatever it does next.
  void (*flush_streams)();
};

// What makes an element a hit. All of it is integer arithmetic, which no
// floating-point mode can change.
struct BitTest {
  // The mask loops: some bit of `mask` is set.
  uint64_t mask = 0;
  // The range loops: key - least <= span, unsigned, where the key is the
  // element with `flip` XORed in if its top bit is set.
  uint64_t flip = 0;
  uint64_t least = 0;
  uint64_t span = 0;
  bool except_0x80 = false;  // That byte is never in range.
  // Both: the opposite.
  bool invert = false;
  size_t lookahead = 0;  // Prefetches this many bytes on, unless 0.
};

struct ScanLoops {
  // Tests 64 elements for each word, and returns the number of hits.
  using Scan = int64_t (*)(const uint8_t* in, size_t words, const BitTest& test,
                           uint64_t* out);

  Scan mask[7];   // By log2 of the width in bits, less 1: 2 to 128 bits.
  Scan range[4];  // By log2 of the width in bytes.
};

// How words of a bitmap become lists of positions.
struct Decoding {
  size_t expected_hits;  // A guess, unless it says that every bit is set.
  size_t sparse_word_bits;
  bool by_compress;
};

// Turns 16-bit numbers into coordinates: out[i] = in[i] + adds[i % period].
struct Widening {
  const uint16_t* in;
  size_t count;
  const int64_t* adds;
  size_t period;  // At most 64.
  uint8_t* out;
  bool stream;
};

struct DecodeLoops {
  // How many whole words come before the set bit number `bits`, which exists.
  // Takes their set bits off `bits`.
  size_t (*seek)(const uint64_t* words, int64_t& bits);

  // Lists the set bits of up to 256 words and returns how many. Spills.
  size_t (*decode)(const uint64_t* words, size_t count, const Decoding& how,
                   uint16_t* positions);

  // Divides in[i] + add, which wraps and must end up below 2^15, by a divisor
  // in [2, 2^15). Spills, and reads as far.
  void (*divide)(const uint16_t* in, size_t count, uint16_t add,
                 uint16_t divisor, uint16_t* quotients, uint16_t* remainders);

  // out[i * rank + r] = rows[r][i]. Spills `rank` times over, and reads as far.
  void (*interleave)(const uint16_t* const* rows, size_t rank, size_t count,
                     uint16_t* out);

  void (*widen_to_32)(const Widening& widening);
  void (*widen_to_64)(const Widening& widening);

  // Of 64 elements for each word, keeps those whose bits are set, and returns
  // the end of the output. Spills. By log2 of the width in bytes.
  using Compress = uint8_t* (*)(const uint8_t* in, const uint64_t* words,
                                size_t count, uint8_t* out);
  Compress compress[4];
};

// `target` is Highway's constant for a target that was compiled.
const IndexLoops& GetIndexLoops(int64_t target);
const CopyLoops& GetCopyLoops(int64_t target);
const ScanLoops& GetScanLoops(int64_t target);
const DecodeLoops& GetDecodeLoops(int64_t target);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_SIMD_LOOPS_H_
