// The offsets of a layout's positions, with no work for each position.
//
// A strided layout repeats: each run of its offsets is the same short list, the
// pattern, plus a base. For sizes {1000,3} and strides {40,4}, and room for 6:
//
//   pattern   0 4 8 40 44 48
//   bases     0, 80, 160...
//
// So a loop over short lines costs no more than one over long lines.

#ifndef PLUCK_KERNELS_INTERNAL_LAYOUT_OFFSET_PATTERN_H_
#define PLUCK_KERNELS_INTERNAL_LAYOUT_OFFSET_PATTERN_H_

#include <algorithm>
#include <cstdint>

#include "pluck/base/precondition.h"
#include "pluck/kernels/internal/layout/strided_layout.h"
#include "pluck/kernels/internal/simd/loops.h"

namespace pluck::internal {

class OffsetPattern {
 public:
  static constexpr int64_t kCapacity = 256;

  // The pattern has at most `room` offsets. The layout must outlive this.
  explicit OffsetPattern(const StridedLayout& layout, int64_t room = kCapacity);

  // kSpill bytes past the last offset may be read.
  const int64_t* offsets() const { return offsets_; }
  int64_t size() const { return size_; }

  // What the base usually grows by from one run to the next.
  int64_t advance() const { return steps_ * stride_; }

  // The offsets are `base` plus `length` of offsets() from `start` on.
  struct Run {
    int64_t base;
    int64_t start;
    int64_t length;
  };

  // The longest run from this position on.
  Run RunAt(int64_t position) const {
    const int64_t within = position % span_;
    const int64_t start = within % inner_;
    return {layout_.Offset(position - start), start,
            std::min(size_ - start, span_ - within)};
  }

  // Cuts the positions [first, first + count) into runs, and calls
  // visit(base, start, done, length) for each. The run's offsets are `base`
  // plus `length` of offsets() from `start` on, and `done` positions come
  // before it.
  template <typename Visit>
  void ForEachRun(int64_t first, int64_t count, const Visit& visit) const {
    PLUCK_PRECONDITION(first >= 0 && first + count <= layout_.size());
    if (count == 0) return;
    int64_t within = first < span_ ? first : first % span_;
    int64_t origin = first < span_ ? 0 : layout_.Offset(first - within);
    int64_t step = inner_ == 1 ? within : within / inner_;
    int64_t start = within - step * inner_;
    for (int64_t done = 0;; start = 0) {
      const int64_t length =
          std::min({size_ - start, span_ - within, count - done});
      visit(origin + step * stride_, start, done, length);
      done += length;
      if (done == count) return;
      within += length;
      step += steps_;
      if (within == span_) {
        within = step = 0;
        origin = layout_.Offset(first + done);
      }
    }
  }

 private:
  // The pattern covers the innermost dimensions whole, and some steps along the
  // one before them.
  const StridedLayout& layout_;
  int64_t inner_;   // The positions in those whole dimensions.
  int64_t steps_;   // How many steps.
  int64_t stride_;  // Of a step.
  int64_t span_;    // The positions in all steps of that dimension.
  int64_t size_;
  alignas(kCacheLine) int64_t offsets_[kCapacity + kSpill / sizeof(int64_t)];
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_LAYOUT_OFFSET_PATTERN_H_
