#include "pluck/kernels/internal/masks/bitmap.h"

#include "absl/numeric/bits.h"
#include "absl/strings/str_cat.h"
#include "pluck/base/precondition.h"
#include "pluck/dispatch/tasks.h"

namespace pluck::internal {

int64_t Bitmap::ChunkOf(int64_t hit) const {
  PLUCK_PRECONDITION(0 <= hit && hit < hits());
  return std::upper_bound(hits_before, hits_before + chunks, hit) -
         hits_before - 1;
}

int64_t Bitmap::LastHit() const {
  if (hits() == 0) return -1;
  int64_t word = FirstWord(ChunkOf(hits() - 1) + 1) - 1;
  while (words[word] == 0) --word;
  return word * 64 + 63 - absl::countl_zero(words[word]);
}

absl::Status BitmapStorage::Reserve(Allocator& allocator, int64_t size,
                                    int64_t chunk_words) {
  PLUCK_PRECONDITION(bitmap_.words == nullptr);
  Bitmap bitmap = {size, chunk_words};
  bitmap.chunks = DivideUp(bitmap.word_count(), chunk_words);
  bitmap.words = inline_words_;
  // The counts come after the words.
  if (const int64_t needed = bitmap.word_count() + bitmap.chunks + 1;
      needed > kInlineWords) {
    bytes_ = needed * sizeof(uint64_t);
    bitmap.words = static_cast<uint64_t*>(allocator.Allocate(bytes_));
    if (bitmap.words == nullptr) {
      return absl::ResourceExhaustedError(
          absl::StrCat("cannot allocate ", bytes_, " bytes of scratch to scan ",
                       size, " elements"));
    }
    allocator_ = &allocator;
  }
  bitmap.hits_before =
      reinterpret_cast<int64_t*>(bitmap.words + bitmap.word_count());
  bitmap.hits_before[0] = 0;
  bitmap_ = bitmap;
  return absl::OkStatus();
}

}  // namespace pluck::internal
