#include "pluck/kernels/internal/masks/decoding.h"

#include "absl/strings/str_cat.h"
#include "pluck/base/precondition.h"

namespace pluck::internal {
namespace {

// A decoder does a fixed amount of work for each word, and branches only if a
// word has more hits than that work covers. Each constant is a mean number of
// hits per word, times 4. Up to that density, the branches cost less than the
// next decoder's extra work.
constexpr int64_t kQuartersForTwoBits = 5;
constexpr int64_t kQuartersForFourBits = 10;
constexpr int64_t kQuartersForHalfAVector = 88;

}  // namespace

Decoder DecodePlan::DecoderFor(int64_t hits, int64_t occupied) const {
  const auto at_most = [&](int64_t quarters) {
    return 4 * hits <= quarters * occupied;
  };
  if (compression == Compression::kBytes) {
    return at_most(kQuartersForHalfAVector) ? Decoder::kCompressHalf
                                            : Decoder::kCompressAll;
  }
  if (!at_most(4 * sparse_word_bits)) {
    return compression == Compression::kLanes ? Decoder::kCompressLanes
                                              : Decoder::kTable;
  }
  if (at_most(kQuartersForTwoBits)) return Decoder::kTwoBits;
  return at_most(kQuartersForFourBits) ? Decoder::kFourBits
                                       : Decoder::kSevenBits;
}

std::string ToString(const DecodePlan& plan) {
  if (plan.compression == Compression::kBytes) return "decode by compress";
  return absl::StrCat(
      "decode by bits up to ", plan.sparse_word_bits, " and by ",
      plan.compression == Compression::kLanes ? "compress" : "table");
}

int64_t Decode(const DecodeLoops& loops, const DecodePlan& plan,
               const Bitmap& bitmap, int64_t chunk, int64_t word, int64_t count,
               uint16_t* positions) {
  const int64_t all_words =
      bitmap.FirstWord(chunk + 1) - bitmap.FirstWord(chunk);
  const int64_t all_hits = bitmap.HitsIn(chunk);
  PLUCK_PRECONDITION(word >= bitmap.FirstWord(chunk) &&
                     word + count <= bitmap.FirstWord(chunk + 1));
  OccupiedWords some = {bitmap.words + word, static_cast<size_t>(count), {}};
  Decoder decoder = Decoder::kAllSet;
  if (all_hits != all_words * 64) {
    // A part of a chunk is taken to have its share of the hits.
    decoder = plan.DecoderFor(
        count == all_words ? all_hits : all_hits * count / all_words,
        static_cast<int64_t>(loops.find_occupied(some)));
  }
  return static_cast<int64_t>(
      loops.decode[static_cast<int>(decoder)](some, positions));
}

}  // namespace pluck::internal
