#include "pluck/kernels/internal/masks/bitmap_picks.h"

#include <algorithm>

#include "pluck/base/precondition.h"

namespace pluck::internal {

std::optional<BadIndex> BitmapPicks::Resolve(int64_t first, int64_t count,
                                             Block& block) const {
  PLUCK_PRECONDITION(count <= block.capacity &&
                     first + count <= bitmap_.hits());
  int64_t chunk = bitmap_.ChunkOf(first);
  for (int64_t done = 0; done < count; ++chunk) {
    const int64_t skip = first + done - bitmap_.hits_before[chunk];
    const int64_t part = std::min(count - done, bitmap_.HitsIn(chunk) - skip);
    if (part != 0) ResolveInChunk(chunk, skip, part, block.offsets + done);
    done += part;
  }
  return std::nullopt;
}

// Resolves `count` hits of the chunk, after its first `skip`.
void BitmapPicks::ResolveInChunk(int64_t chunk, int64_t skip, int64_t count,
                                 int64_t* offsets) const {
  const auto seek = [&](int64_t from_word, int64_t& hits) {
    return from_word +
           static_cast<int64_t>(loops_.seek(bitmap_.words + from_word, hits));
  };
  const bool to_the_end = skip + count == bitmap_.HitsIn(chunk);
  const int64_t word = skip == 0 ? bitmap_.FirstWord(chunk)
                                 : seek(bitmap_.FirstWord(chunk), skip);
  int64_t last = skip + count - 1;
  const int64_t end =
      to_the_end ? bitmap_.FirstWord(chunk + 1) : seek(word, last) + 1;

  // The first and the last word may each hold up to 63 other hits.
  uint16_t
      decoded[Block::kMostPicks + 2 * int64_t{63} + kSpill / sizeof(uint16_t)];
  Decode(loops_, plan_, bitmap_, chunk, word, end - word, decoded);
  const uint16_t* const positions = decoded + skip;

  // Only the first hit in each line needs a division.
  const auto [line, stride] = candidates_.line();
  for (int64_t i = 0; i < count;) {
    const int64_t position = word * 64 + positions[i];
    const int64_t origin = candidates_.Offset(position) - positions[i] * stride;
    if (candidates_.rank() == 1)
      return loops_.scale(positions, count, origin, stride, offsets);
    const int64_t line_end = positions[i] + line - position % line;
    for (; i < count && positions[i] < line_end; ++i) {
      offsets[i] = origin + positions[i] * stride;
    }
  }
}

}  // namespace pluck::internal
