// A shape that is pieced together from the dimensions of other shapes. A short
// call can compare it with a tensor's in less time than it takes to build a
// TensorShape.

#ifndef PLUCK_KERNELS_INTERNAL_LAYOUT_SHAPE_PARTS_H_
#define PLUCK_KERNELS_INTERNAL_LAYOUT_SHAPE_PARTS_H_

#include <cstddef>
#include <cstdint>

#include "absl/types/span.h"
#include "pluck/shape/tensor_shape.h"

namespace pluck::internal {

struct ShapeParts {
  using Dims = absl::Span<const int64_t>;

  size_t rank() const { return before.size() + middle.size() + after.size(); }

  [[gnu::always_inline]] bool Is(const TensorShape& shape) const {
    if (shape.NumDimensions() != rank()) return false;
    const int64_t* next = shape.GetDims().data();
    int64_t difference = 0;
    for (const int64_t dim : before) difference |= dim ^ *next++;
    for (const int64_t dim : middle) difference |= dim ^ *next++;
    for (const int64_t dim : after) difference |= dim ^ *next++;
    return difference == 0;
  }

  // The rank must be at most kMaxRank.
  TensorShape Joined() const {
    int64_t dims[kMaxRank];
    size_t count = 0;
    for (const Dims part : {before, middle, after}) {
      for (const int64_t dim : part) dims[count++] = dim;
    }
    return {dims, count};
  }

  Dims before;
  Dims middle = {};
  Dims after = {};
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_LAYOUT_SHAPE_PARTS_H_
