#include "pluck/kernels/plan/walk.h"

#include <cstring>

namespace pluck::internal {
namespace {

template <size_t kWidth>
void ReadLine(const uint8_t* from, int64_t stride, int64_t count, uint8_t* to) {
  for (int64_t i = 0; i < count; ++i) {
    std::memcpy(to + i * kWidth, from + i * stride, kWidth);
  }
}

}  // namespace

Strides::Strides(const TensorView& view) {
  int64_t dense = view.size() == 0 ? 0 : UnitsPerElement(view.type());
  for (size_t i = view.shape().NumDimensions(); i-- > 0;) {
    strides_[i] = view.is_contiguous() ? dense : view.byte_strides()[i];
    dense *= view.shape()[i];
  }
}

Walk::Walk(const TensorView& view, size_t begin, size_t end) : Walk() {
  const Strides strides(view);
  for (size_t i = begin; i < end; ++i) Push(view.shape()[i], strides[i]);
}

void Walk::Push(int64_t size, int64_t stride) {
  if (size == 1) return;
  Dim& last = dims_[rank_ - 1];
  if (last.size == 1 || last.stride == size * stride) {
    last = {last.size * size, stride};
  } else {
    dims_[rank_++] = {size, stride};
  }
  size_ *= size;
}

int64_t Walk::PopIfStride(int64_t stride) {
  if (line_stride() != stride) return 1;
  const int64_t size = line_size();
  size_ /= size;
  if (rank_ > 1) {
    --rank_;
  } else {
    dims_[0] = {1, 0};
  }
  return size;
}

void Walk::AddOffsets(const IndexLoops& loops, int64_t first, int64_t count,
                      int64_t* offsets) const {
  // Shorter lines do not repay a call.
  constexpr int64_t kVectorLine = 16;
  if (IsLine(0)) return;
  const int64_t stride = line_stride();
  ForEachLine(first, count, [&](int64_t start, int64_t done, int64_t length) {
    if (length >= kVectorLine) {
      return loops.add_ramp(start, stride, length, offsets + done);
    }
    for (int64_t i = 0; i < length; ++i)
      offsets[done + i] += start + i * stride;
  });
}

void Walk::Read(const uint8_t* data, size_t width, int64_t first, int64_t count,
                uint8_t* out) const {
  const int64_t stride = line_stride();
  const auto read_line = width == 1   ? ReadLine<1>
                         : width == 2 ? ReadLine<2>
                         : width == 4 ? ReadLine<4>
                         : width == 8 ? ReadLine<8>
                                      : ReadLine<16>;
  ForEachLine(first, count, [&](int64_t start, int64_t done, int64_t length) {
    if (stride == static_cast<int64_t>(width)) {
      std::memcpy(out + done * width, data + start, length * width);
    } else {
      read_line(data + start, stride, length, out + done * width);
    }
  });
}

}  // namespace pluck::internal
