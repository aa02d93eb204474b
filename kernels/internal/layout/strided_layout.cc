#include "pluck/kernels/internal/layout/strided_layout.h"

#include <cstdlib>
#include <numeric>
#include <utility>

namespace pluck::internal {
void SortByStride(const Strides& strides, size_t rank, size_t* dims) {
  std::iota(dims, dims + rank, 0);
  std::sort(dims, dims + rank, [&](size_t a, size_t b) {
    return std::pair(std::abs(strides[a]), b) >
           std::pair(std::abs(strides[b]), a);
  });
}

Strides::Strides(const TensorView& view) {
  int64_t dense = view.size() == 0 ? 0 : UnitsPerElement(view.type());
  for (size_t i = view.shape().NumDimensions(); i-- > 0;) {
    strides_[i] = view.is_contiguous() ? dense : view.byte_strides()[i];
    dense *= view.shape()[i];
  }
}

StridedLayout StridedLayout::InMemoryOrder(const TensorView& view) {
  const Strides strides(view);
  const size_t rank = view.shape().NumDimensions();
  size_t dims[kMaxRank];
  SortByStride(strides, rank, dims);
  StridedLayout layout;
  for (size_t i = 0; i < rank && strides[dims[i]] != 0; ++i) {
    layout.Push(view.shape()[dims[i]], strides[dims[i]]);
  }
  return layout;
}

StridedLayout StridedLayout::PositionsInMemory(const TensorView& view) {
  const Strides strides(view);
  const size_t rank = view.shape().NumDimensions();
  size_t dims[kMaxRank];
  SortByStride(strides, rank, dims);
  int64_t steps[kMaxRank];
  int64_t step = 1;
  for (size_t i = rank; i-- > 0;) {
    const bool is_broadcast = strides[dims[i]] == 0;
    steps[dims[i]] = is_broadcast ? 0 : step;
    if (!is_broadcast) step *= view.shape()[dims[i]];
  }
  StridedLayout layout;
  for (size_t i = 0; i < rank; ++i) layout.Push(view.shape()[i], steps[i]);
  return layout;
}

int64_t StridedLayout::MakeAscending() {
  StridedLayout ascending;
  int64_t origin = 0;
  for (size_t i = 0; i < rank_; ++i) {
    const auto [size, stride] = dims_[i];
    if (stride < 0) origin += (size - 1) * stride;
    ascending.Push(size, std::abs(stride));
  }
  *this = ascending;
  return origin;
}

StridedLayout& StridedLayout::operator=(const StridedLayout& other) {
  if (this == &other) return *this;
  rank_ = other.rank_;
  size_ = other.size_;
  std::copy_n(other.dims_, rank_, dims_);
  return *this;
}

StridedLayout StridedLayout::Slice(size_t begin, size_t end) const {
  PLUCK_PRECONDITION(begin <= end && end <= rank_);
  StridedLayout slice;
  for (size_t i = begin; i < end; ++i)
    slice.Push(dims_[i].size, dims_[i].stride);
  return slice;
}

}  // namespace pluck::internal
