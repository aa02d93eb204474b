#include "pluck/kernels/internal/masks/from_bits.h"

#include <cstring>
#include <numeric>

#include "absl/functional/function_ref.h"
#include "absl/numeric/bits.h"
#include "pluck/dispatch/tasks.h"

namespace pluck::internal {

namespace {

// write(first, words) sets the words of one chunk, and returns the number of
// set bits. Any bits that it sets past the end of the bitmap are cleared.
void WriteChunks(const Context& context, const Bitmap& out,
                 absl::FunctionRef<int64_t(int64_t, int64_t)> write) {
  constexpr double kTrafficPerWord = 3 * sizeof(uint64_t);
  const int64_t tasks = CountTasks(
      Resources(context),
      kTrafficPerWord * static_cast<double>(out.word_count()), out.chunks);
  int64_t* const counts = out.hits_before;
  ForEachRange(context, tasks, out.chunks, 1, [&](int64_t begin, int64_t end) {
    for (int64_t chunk = begin; chunk < end; ++chunk) {
      const int64_t first = out.FirstWord(chunk);
      counts[chunk + 1] = write(first, out.FirstWord(chunk + 1) - first);
    }
  });
  if (out.size % 64 != 0) {
    uint64_t& last = out.words[out.size / 64];
    const uint64_t beyond = last & (~uint64_t{0} << out.size % 64);
    last ^= beyond;
    counts[out.chunks] -= absl::popcount(beyond);
  }
  std::partial_sum(counts, counts + out.chunks + 1, counts);
}

}  // namespace

void CopyBits(const Context& context, const uint8_t* bytes, int64_t offset,
              const Bitmap& out) {
  const auto copy = GetBitLoops(TargetOf(context)).copy;
  const int shift = static_cast<int>(offset % 8);
  WriteChunks(context, out, [&](int64_t first, int64_t words) {
    const uint8_t* const from = bytes + offset / 8 + 8 * first;
    const int64_t whole = std::min(words, out.size / 64 - first);
    const int64_t hits = copy(from, shift, whole, out.words + first);
    if (whole == words) return hits;
    // The loop would read past the input, so it gets a copy of the last word.
    uint8_t last[9] = {};
    std::memcpy(last, from + 8 * whole, DivideUp(shift + out.size % 64, 8));
    return hits + copy(last, shift, 1, out.words + first + whole);
  });
}

void CombineBits(const Context& context, BitOperation operation,
                 const Bitmap& a, const Bitmap& b, const Bitmap& out) {
  static constexpr uint64_t kNoHits[kMaxChunkWords] = {};
  const auto combine =
      GetBitLoops(TargetOf(context)).combine[static_cast<int>(operation)];
  WriteChunks(context, out, [&](int64_t first, int64_t words) {
    return combine(a.hits() == 0 ? kNoHits : a.words + first,
                   b.hits() == 0 ? kNoHits : b.words + first, words,
                   out.words + first);
  });
}

}  // namespace pluck::internal
