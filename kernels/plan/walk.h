// Row-major order over strided dimensions.

#ifndef PLUCK_KERNELS_PLAN_WALK_H_
#define PLUCK_KERNELS_PLAN_WALK_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "pluck/kernels/simd/loops.h"
#include "pluck/shape/tensor_shape.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

// Offsets count units: bits for the packed types, bytes for all others.
inline int64_t UnitsPerElement(MLDataType type) {
  const int64_t bits = type->BitWidth();
  return bits < 8 ? bits : bits / 8;
}

// The strides of a valid view in units; all 0 if it is empty.
class Strides {
 public:
  explicit Strides(const TensorView& view);
  int64_t operator[](size_t dim) const { return strides_[dim]; }

 private:
  int64_t strides_[kMaxRank];
};

// Maps a position in row-major order to an offset. Dimensions that step as one
// are merged, so contiguous data is a single line. The product of the
// dimensions must be positive and fit in 63 bits.
class Walk {
 public:
  // One position, at offset 0.
  Walk() { dims_[0] = {1, 0}; }

  // Over the dimensions [begin, end) of a view, or all of them.
  Walk(const TensorView& view, size_t begin, size_t end);
  explicit Walk(const TensorView& view)
      : Walk(view, 0, view.shape().NumDimensions()) {}

  Walk(const Walk&) = delete;
  Walk& operator=(const Walk&) = delete;

  // Adds an innermost dimension.
  void Push(int64_t size, int64_t stride);

  // If the innermost dimension has this stride, removes it and returns its
  // size. Otherwise returns 1.
  int64_t PopIfStride(int64_t stride);

  int64_t size() const { return size_; }
  int64_t line_size() const { return dims_[rank_ - 1].size; }
  int64_t line_stride() const { return dims_[rank_ - 1].stride; }

  // Whether position i is at i * stride.
  bool IsLine(int64_t stride) const {
    return size_ == 1 || (rank_ == 1 && line_stride() == stride);
  }

  int64_t Offset(int64_t position) const {
    int64_t offset = 0;
    for (size_t i = rank_ - 1; i > 0; --i) {
      offset += position % dims_[i].size * dims_[i].stride;
      position /= dims_[i].size;
    }
    return offset + position * dims_[0].stride;
  }

  // Calls line(offset, done, length) for each piece of a line in the positions
  // [first, first + count), of which `done` come before it.
  template <typename Line>
  void ForEachLine(int64_t first, int64_t count, const Line& line) const {
    const int64_t size = line_size();
    if (rank_ == 1) return line(first * line_stride(), int64_t{0}, count);
    const Dim& across = dims_[rank_ - 2];
    int64_t column = first % size;
    int64_t row = first / size % across.size;
    int64_t start = Offset(first - column);
    for (int64_t done = 0;;) {
      const int64_t length = std::min(size - column, count - done);
      line(start + column * line_stride(), done, length);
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

  // Adds the offsets of the positions [first, first + count) to `offsets`.
  void AddOffsets(const IndexLoops& loops, int64_t first, int64_t count,
                  int64_t* offsets) const;

  // Copies the elements at those positions to `out`. `width` is 1, 2, 4, 8
  // or 16.
  void Read(const uint8_t* data, size_t width, int64_t first, int64_t count,
            uint8_t* out) const;

 private:
  struct Dim {
    int64_t size;
    int64_t stride;
  };

  size_t rank_ = 1;
  int64_t size_ = 1;
  Dim dims_[kMaxRank];
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_PLAN_WALK_H_
