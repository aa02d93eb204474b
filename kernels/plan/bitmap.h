// The one pass over an input: a bit for each element, and a count for each
// chunk.

#ifndef PLUCK_KERNELS_PLAN_BITMAP_H_
#define PLUCK_KERNELS_PLAN_BITMAP_H_

#include <algorithm>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/plan/hit_test.h"
#include "pluck/kernels/simd/loops.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

// Whatever is made from a bitmap agrees with its counts, however the input
// changes. The context must outlive it.
class Bitmap {
 public:
  explicit Bitmap(const Context& context) : context_(context) {}
  Bitmap(const Bitmap&) = delete;
  Bitmap& operator=(const Bitmap&) = delete;
  ~Bitmap();

  // Called once. See PlanHitTest for the arguments.
  absl::Status Scan(const char* name, const TensorView& x,
                    const Comparison* comparison = nullptr);

  const Context& context() const { return context_; }
  int64_t size() const { return size_; }
  int64_t hits() const { return hits_before_[chunks_]; }

  // Bits after the last element are zero.
  const uint64_t* words() const { return words_; }
  int64_t FirstWord(int64_t chunk) const {
    return std::min(chunk * chunk_words_, word_count_);
  }
  int64_t HitsBefore(int64_t chunk) const { return hits_before_[chunk]; }

  // The chunk that holds hit number `hit`, which exists.
  int64_t ChunkOf(int64_t hit) const;

  // The position of the last hit, or -1.
  int64_t LastHit() const;

  // How to decode some of a chunk's words.
  Decoding DecodingOf(int64_t chunk, int64_t words) const;

  // Calls body(begin, end), in parallel, for ranges of chunks that cover the
  // first `hits` hits and cost about the same.
  void ForEachChunkRange(int64_t hits, int64_t bytes_per_word,
                         int64_t bytes_per_hit,
                         absl::FunctionRef<void(int64_t, int64_t)> body) const;

 private:
  static constexpr int64_t kInlineWords = 64;

  const Context& context_;
  int64_t size_ = 0;
  int64_t word_count_ = 0;
  int64_t chunk_words_ = 1;
  int64_t chunks_ = 0;

  bool scanned_in_parallel_ = false;
  size_t allocated_bytes_ = 0;
  uint64_t* words_ = inline_;
  int64_t* hits_before_ = nullptr;  // After the words; one more than chunks.
  uint64_t inline_[kInlineWords];
};

// The number of hits, with no bitmap.
absl::StatusOr<int64_t> CountHits(const Context& context, const TensorView& x,
                                  const Comparison* comparison);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_PLAN_BITMAP_H_
