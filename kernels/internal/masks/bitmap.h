// The hits of an input: a bit for each element, and a count for each chunk.
//
// Whatever is made from a bitmap agrees with its counts, however the input
// changes afterwards.

#ifndef PLUCK_KERNELS_INTERNAL_MASKS_BITMAP_H_
#define PLUCK_KERNELS_INTERNAL_MASKS_BITMAP_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "absl/status/status.h"
#include "pluck/dispatch/allocator.h"

namespace pluck::internal {

// Plain data, over memory that it does not own.
struct Bitmap {
  int64_t size = 0;  // In bits. The unused bits of the last word are zero.
  int64_t chunk_words = 1;
  int64_t chunks = 0;
  uint64_t* words = nullptr;  // One word past the end may be read.
  // For each chunk, and for the end, the hits in all earlier chunks.
  int64_t* hits_before = nullptr;

  int64_t hits() const { return hits_before[chunks]; }
  int64_t HitsIn(int64_t chunk) const {
    return hits_before[chunk + 1] - hits_before[chunk];
  }

  int64_t word_count() const { return (size + 63) / 64; }
  int64_t FirstWord(int64_t chunk) const {
    return std::min(chunk * chunk_words, word_count());
  }

  // The chunk that holds hit number `hit`, which exists.
  int64_t ChunkOf(int64_t hit) const;

  // The position of the last hit, or -1.
  int64_t LastHit() const;
};

// The memory of one bitmap. A small one needs no allocation.
class BitmapStorage {
 public:
  BitmapStorage() {}  // NOLINT: `= default` could zero the inline words.
  BitmapStorage(const BitmapStorage&) = delete;
  BitmapStorage& operator=(const BitmapStorage&) = delete;
  ~BitmapStorage() {
    if (allocator_ != nullptr) allocator_->Deallocate(bitmap_.words, bytes_);
  }

  // Makes room for `size` bits, which are left for a scan to set. Called once.
  // The allocator must outlive this.
  absl::Status Reserve(Allocator& allocator, int64_t size, int64_t chunk_words);

  const Bitmap& bitmap() const { return bitmap_; }

 private:
  static constexpr int64_t kInlineWords = 64;

  Bitmap bitmap_;
  Allocator* allocator_ = nullptr;  // Null while the inline words suffice.
  size_t bytes_ = 0;
  uint64_t inline_words_[kInlineWords];
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_MASKS_BITMAP_H_
