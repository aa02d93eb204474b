#include "pluck/kernels/internal/layout/offset_pattern.h"

namespace pluck::internal {

OffsetPattern::OffsetPattern(const StridedLayout& layout, int64_t room)
    : layout_(layout) {
  PLUCK_PRECONDITION(1 <= room && room <= kCapacity);
  offsets_[0] = 0;
  int64_t inner = 1;
  for (size_t i = layout.rank() - 1;; --i) {
    const auto [size, stride] = layout.dim(i);
    const int64_t steps = size * inner <= room ? size : room / inner;
    if (inner == 1) {
      for (int64_t step = 1; step < steps; ++step)
        offsets_[step] = step * stride;
    } else {
      for (int64_t step = 1; step < steps; ++step) {
        for (int64_t j = 0; j < inner; ++j) {
          offsets_[step * inner + j] = offsets_[j] + step * stride;
        }
      }
    }
    if (i == 0 || steps < size) {
      inner_ = inner;
      steps_ = steps;
      stride_ = stride;
      span_ = size * inner;
      size_ = steps * inner;
      return;
    }
    inner *= size;
  }
}

}  // namespace pluck::internal
