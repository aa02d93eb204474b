#include "pluck/kernels/internal/ranks/ranking.h"

namespace pluck::internal {

Ranking::Ranking(const TensorView& x, size_t axis, int64_t best,
                 const KeyRule& keys, bool best_first)
    : data(static_cast<const uint8_t*>(x.data())),
      width(UnitsPerElement(x.type())),
      k(best),
      rule(keys),
      sorted(best_first) {
  const Strides strides(x);
  rows.Push(x.shape(), strides, 0, axis);
  rows.Push(x.shape(), strides, axis + 1, x.shape().NumDimensions());
  stride = strides[axis];
  length = stride == 0 ? k : x.shape()[axis];
  if (length == 1) stride = width;
}

}  // namespace pluck::internal
