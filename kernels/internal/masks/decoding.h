// Lists the hits in some words of a bitmap, as 16-bit positions.
//
// Density varies within a mask, so the plan is a rule that names a decoder for
// each part. Density is measured over the non-empty words only, since empty
// words are skipped: a mask of a few long runs counts as dense.

#ifndef PLUCK_KERNELS_INTERNAL_MASKS_DECODING_H_
#define PLUCK_KERNELS_INTERNAL_MASKS_DECODING_H_

#include <cstdint>
#include <string>

#include "pluck/dispatch/tuning.h"
#include "pluck/kernels/internal/masks/bitmap.h"
#include "pluck/kernels/internal/simd/decode_loops.h"

namespace pluck::internal {

static_assert(kMaxChunkWords <= kMaxDecodedWords);

struct DecodePlan {
  // The compress instruction that decoding may use. One for bytes decodes words
  // of any density. One for 32-bit lanes replaces the lookup table.
  Compression compression = Compression::kNone;
  // Words with at most this many hits on average are decoded one bit at a time,
  // unless the target can compress bytes.
  int64_t sparse_word_bits = 0;

  // For `hits` hits in `occupied` words that are not empty.
  Decoder DecoderFor(int64_t hits, int64_t occupied) const;
};

inline Compression CompressionOf(int64_t target) {
  return GetDecodeLoops(target).compression;
}

// `available` is the compress instruction that the target has.
inline DecodePlan PlanDecoding(const Tuning& tuning, Compression available) {
  return {tuning.compress_decoder != 0 ? available : Compression::kNone,
          tuning.sparse_word_bits};
}

// "decode by compress", or "decode by bits up to 4 and by table".
std::string ToString(const DecodePlan& plan);

// Lists the hits of `count` words from `word` on, all of them in `chunk`, and
// returns how many. Positions count from the first of these words. May write
// kSpill bytes past them.
int64_t Decode(const DecodeLoops& loops, const DecodePlan& plan,
               const Bitmap& bitmap, int64_t chunk, int64_t word, int64_t count,
               uint16_t* positions);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_MASKS_DECODING_H_
