// Where the elements of a strided tensor are.
//
//   const StridedLayout layout(view);
//   const uint8_t* fifth = data + layout.Offset(4);

#ifndef PLUCK_KERNELS_INTERNAL_LAYOUT_STRIDED_LAYOUT_H_
#define PLUCK_KERNELS_INTERNAL_LAYOUT_STRIDED_LAYOUT_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "pluck/base/precondition.h"
#include "pluck/kernels/internal/layout/element_kind.h"
#include "pluck/shape/tensor_shape.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

// The strides of a valid view, in units, whether or not it is contiguous. They
// are all 0 if it is empty.
class Strides {
 public:
  explicit Strides(const TensorView& view);
  int64_t operator[](size_t dim) const { return strides_[dim]; }

 private:
  int64_t strides_[kMaxRank];
};

// Lists the dimensions from the longest stride to the shortest.
void SortByStride(const Strides& strides, size_t rank, size_t* dims);

// Maps a position, counted in row-major order, to an offset. Dimensions that
// step as one are merged, so contiguous data has a single dimension. The last
// dimension is called a line.
class StridedLayout {
 public:
  struct Dim {
    int64_t size;
    int64_t stride;
  };

  // One position, at offset 0.
  StridedLayout() { dims_[0] = {1, 0}; }

  // One line.
  StridedLayout(int64_t size, int64_t stride) : StridedLayout() {
    Push(size, stride);
  }

  // All the dimensions of a view that is not empty.
  explicit StridedLayout(const TensorView& view) : StridedLayout() {
    Push(view.shape(), Strides(view), 0, view.shape().NumDimensions());
  }

  // The layout of a view's elements in memory order, without its broadcast
  // dimensions.
  static StridedLayout InMemoryOrder(const TensorView& view);

  // Reverses every dimension that has a negative stride, and returns the offset
  // of the new first position.
  int64_t MakeAscending();

  // Maps each element's row-major position to its position in
  // InMemoryOrder(view).
  static StridedLayout PositionsInMemory(const TensorView& view);

  // These copy only the dimensions in use.
  StridedLayout(const StridedLayout& other) { *this = other; }
  StridedLayout& operator=(const StridedLayout& other);

  // Adds an innermost dimension. Sizes are positive, and their product fits.
  void Push(int64_t size, int64_t stride) {
    PLUCK_PRECONDITION(size > 0);
    if (size == 1) return;
    Dim& last = dims_[rank_ - 1];
    if (last.size == 1 || last.stride == size * stride) {
      last = {last.size * size, stride};
    } else {
      PLUCK_PRECONDITION(rank_ < kMaxRank);
      dims_[rank_++] = {size, stride};
    }
    size_ *= size;
  }

  // Adds the dimensions [begin, end).
  void Push(const TensorShape& shape, const Strides& strides, size_t begin,
            size_t end) {
    for (size_t i = begin; i < end; ++i) Push(shape[i], strides[i]);
  }

  // The layout of the dimensions [begin, end) alone.
  StridedLayout Slice(size_t begin, size_t end) const;

  int64_t size() const { return size_; }
  size_t rank() const { return rank_; }
  const Dim& dim(size_t i) const { return dims_[i]; }
  const Dim& line() const { return dims_[rank_ - 1]; }

  // The positions in the dimensions from `begin` on.
  int64_t SizeFrom(size_t begin) const {
    int64_t size = 1;
    for (size_t i = begin; i < rank_; ++i) size *= dims_[i].size;
    return size;
  }

  // Whether position i is at i * stride.
  bool IsLine(int64_t stride) const {
    return size_ == 1 || (rank_ == 1 && line().stride == stride);
  }

  int64_t Offset(int64_t position) const {
    PLUCK_PRECONDITION(0 <= position && position < size_);
    int64_t offset = 0;
    for (size_t i = rank_ - 1; i > 0; --i) {
      offset += position % dims_[i].size * dims_[i].stride;
      position /= dims_[i].size;
    }
    return offset + position * dims_[0].stride;
  }

  // Cuts the positions [first, first + count) at the ends of lines, and calls
  // visit(offset, done, length) for each part until it returns false. `done`
  // positions come before the part.
  template <typename Visit>
  void ForEachLine(int64_t first, int64_t count, const Visit& visit) const {
    const auto [size, stride] = line();
    if (rank_ == 1) return void(visit(first * stride, int64_t{0}, count));
    const Dim& across = dims_[rank_ - 2];
    int64_t column = first % size;
    int64_t row = first / size % across.size;
    int64_t start = Offset(first - column);
    for (int64_t done = 0;;) {
      const int64_t length = std::min(size - column, count - done);
      if (!visit(start + column * stride, done, length)) return;
      done += length;
      if (done == count) return;
      column = 0;
      start += across.stride;
      if (++row == across.size) {
        row = 0;
        start = Offset(first + done);
      }
    }
  }

 private:
  size_t rank_ = 1;
  int64_t size_ = 1;
  // Each dimension has a size of 2 or more, so a total size that fits in int64
  // needs at most 63 dimensions.
  Dim dims_[kMaxRank];
  static_assert(kMaxRank >= 63);
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_LAYOUT_STRIDED_LAYOUT_H_
