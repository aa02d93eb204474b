// The hits of a mask so short that planning a call on it would cost more than
// the call. As with picks/plain_picks.h, a tiny call reports no error itself.
// Whatever it cannot do, it leaves to the planned path, which starts again.

#ifndef PLUCK_KERNELS_INTERNAL_MASKS_TINY_MASK_H_
#define PLUCK_KERNELS_INTERNAL_MASKS_TINY_MASK_H_

#include <cstdint>

#include "absl/numeric/bits.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/internal/call/mask.h"
#include "pluck/kernels/internal/layout/shape_parts.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

// Calls visit(position) for each set bit of a bitmap of `size` bits.
template <typename Visit>
void ForEachHit(const uint64_t* words, int64_t size, const Visit& visit) {
  for (int64_t first = 0; first < size; first += 64) {
    for (uint64_t word = words[first >> 6]; word != 0; word &= word - 1)
      visit(first + absl::countr_zero(word));
  }
}

class TinyMask {
 public:
  // Up to this many elements, visiting the hits one by one is as fast as any
  // plan. A count visits none, so it gains on longer masks too.
  static constexpr int64_t kMostVisited = 512;
  static constexpr int64_t kMostCounted = 4096;

  // Returns false unless the mask is a valid, contiguous view of 1 to `most`
  // numbers that can take its test.
  bool Scan(const Context& context, const Mask& mask, int64_t most) {
    return mask.view != nullptr && mask.view->size() > 0 &&
           mask.view->size() <= most && mask.view->is_contiguous() &&
           ScanView(context, mask);
  }

  int64_t hits() const { return hits_; }
  const uint64_t* words() const { return words_; }

  // Takes the mask to select rows of `data`, whose leading dimensions it must
  // have. Returns false unless the rows are plain and contiguous, and few
  // enough to copy one by one.
  bool SelectRows(const Context& context, const TensorView& data,
                  const TensorView& mask);

  // The rest are for selected rows.

  const ShapeParts& selected_shape() const { return shape_; }
  int64_t row_bytes() const { return row_bytes_; }

  // Copies the selected rows of `data` to `out`, `step` bytes apart.
  void CopyOut(const void* data, int64_t step, void* out) const;

  // Copies rows that are `step` bytes apart to the selected rows of `data`.
  void CopyIn(const void* values, int64_t step, void* data) const;

 private:
  bool ScanView(const Context& context, const Mask& mask);

  int64_t size_;
  int64_t hits_;
  int64_t row_bytes_;
  ShapeParts shape_;
  uint64_t words_[kMostCounted / 64 + 1];  // The last may be read.
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_MASKS_TINY_MASK_H_
