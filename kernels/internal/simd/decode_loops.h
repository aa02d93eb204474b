// Loops that turn a bitmap into positions, coordinates or the values that it
// selects. See loops.h. Internal.

#ifndef PLUCK_KERNELS_INTERNAL_SIMD_DECODE_LOOPS_H_
#define PLUCK_KERNELS_INTERNAL_SIMD_DECODE_LOOPS_H_

#include <cstddef>
#include <cstdint>

#include "pluck/kernels/internal/simd/loops.h"

namespace pluck::internal {

// How the set bits of a word are listed.
enum class Decoder : uint8_t {
  // By counting trailing zeros, this many bits with no branch between them.
  kTwoBits,
  kFourBits,
  kSevenBits,
  // A byte at a time, from a table.
  kTable,
  // By compressing vectors of 32-bit positions.
  kCompressLanes,
  // By compressing a vector of all 64 positions. kCompressHalf stores the upper
  // 32 only if the word has more than 32 hits.
  kCompressHalf,
  kCompressAll,
  // Every bit is known to be set.
  kAllSet,
};
inline constexpr int kDecoders = 8;

// The narrowest lanes that a target can compress in one instruction, if that is
// faster than a table.
enum class Compression : uint8_t { kNone, kLanes, kBytes };

// The most words that are decoded at once. Their positions fit in 14 bits.
inline constexpr int64_t kMaxDecodedWords = 256;

// Some words of a bitmap, and a bit for each that says whether it has any hit.
struct OccupiedWords {
  const uint64_t* words;
  size_t count;
  uint64_t occupied[kMaxDecodedWords / 64];
};

inline constexpr int64_t kMaxWideningPeriod = 64;

// Turns 16-bit numbers into coordinates: out[i] = in[i] + adds[i % period].
struct Widening {
  const uint16_t* in;
  size_t count;
  const int64_t* adds;
  size_t period;
  uint8_t* out;
};

struct DecodeLoops {
  Compression compression;

  // Returns the index of the word that holds set bit number `bits`, which must
  // exist. Subtracts the set bits of the earlier words from `bits`.
  size_t (*seek)(const uint64_t* words, int64_t& bits);

  int64_t (*count)(const uint64_t* words, size_t count);  // The set bits.

  // Fills in `occupied`, and returns how many words have hits.
  size_t (*find_occupied)(OccupiedWords& words);

  // Lists the set bits, and returns how many. May write kSpill bytes past the
  // list. Indexed by Decoder; kCompressHalf and kCompressAll are null unless
  // the target has an instruction that compresses bytes.
  size_t (*decode[kDecoders])(const OccupiedWords& words, uint16_t* positions);

  // offsets[i] = origin + positions[i] * stride.
  void (*scale)(const uint16_t* positions, size_t count, int64_t origin,
                int64_t stride, int64_t* offsets);

  // Divides in[i] + add, which wraps and must end up below 2^15, by a divisor
  // in [2, 2^15). May read and write kSpill bytes past each array.
  void (*divide)(const uint16_t* in, size_t count, uint16_t add,
                 uint16_t divisor, uint16_t* quotients, uint16_t* remainders);

  // out[i * rank + r] = rows[r][i], by min(rank, 5) - 2. May write up to
  // 4 * kSpill bytes past the end of `out`, and read kSpill past each row.
  void (*interleave[4])(const uint16_t* const* rows, size_t rank, size_t count,
                        uint16_t* out);

  // By [to 64 bits, not 32][period is above 1][streams]. To stream, `out` must
  // be aligned to a coordinate.
  void (*widen[2][2][2])(const Widening& widening);

  // Of 64 elements for each word, keeps those whose bits are set, and returns
  // the end of the output. May write kSpill bytes past it. By log2 of an
  // element's bytes. It prefetches `lookahead` bytes ahead, unless that is 0.
  using Compress = uint8_t* (*)(const uint8_t* in, const uint64_t* words,
                                size_t count, size_t lookahead, uint8_t* out);
  Compress compress[5];
};

const DecodeLoops& GetDecodeLoops(int64_t target);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_DECODE_LOOPS_H_
