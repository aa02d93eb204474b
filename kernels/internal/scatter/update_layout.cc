#include "pluck/kernels/internal/scatter/update_layout.h"

namespace pluck::internal {

int64_t BroadcastStride(const TensorView& updates, const Strides& strides,
                        size_t from_end) {
  const size_t rank = updates.shape().NumDimensions();
  if (from_end >= rank || updates.shape()[rank - 1 - from_end] == 1) return 0;
  return strides[rank - 1 - from_end];
}

UpdateLayout::UpdateLayout(const TensorView& updates, const TensorShape& shape,
                           int64_t row_elements)
    : data(static_cast<const uint8_t*>(updates.data())) {
  const Strides strides(updates);
  const size_t rank = shape.NumDimensions();
  size_t row_begin = rank;
  for (int64_t elements = 1; elements < row_elements;)
    elements *= shape[--row_begin];
  for (size_t i = 0; i < rank; ++i) {
    (i < row_begin ? rows : row)
        .Push(shape[i], BroadcastStride(updates, strides, rank - 1 - i));
  }
}

}  // namespace pluck::internal
