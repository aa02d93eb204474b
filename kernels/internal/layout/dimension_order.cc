#include "pluck/kernels/internal/layout/dimension_order.h"

#include <algorithm>

#include "pluck/kernels/internal/layout/row_layout.h"
#include "pluck/kernels/internal/layout/strided_layout.h"

namespace pluck::internal {

DimensionOrder::DimensionOrder(const TensorView& written)
    : rank_(written.shape().NumDimensions()) {
  size_t order[kMaxRank];
  SortByStride(Strides(written), rank_, order);
  std::copy_n(order, rank_, dims_);
  // Dimensions of size 1 have a stride of 0, and so come last.
  for (size_t i = 1; i < rank_ && written.shape()[order[i]] != 1; ++i)
    differs_ |= order[i] < order[i - 1];
}

size_t DimensionOrder::PlaceOf(size_t dim) const {
  return std::find(dims_, dims_ + rank_, dim) - dims_;
}

TensorView DimensionOrder::Of(const TensorView& view,
                              const TensorShape& shape) const {
  const Strides given(view);
  int64_t dims[kMaxRank], strides[kMaxRank];
  for (size_t i = 0; i < rank_; ++i) {
    dims[i] = shape[dims_[i]];
    strides[i] = BroadcastStride(view, given, rank_ - 1 - dims_[i]);
  }
  return {view.type(), view.data(), TensorShape(dims, rank_), {strides, rank_}};
}

MutableTensorView DimensionOrder::ToWrite(const MutableTensorView& view) const {
  const TensorView reordered = Of(view);
  return {view.type(), view.data(), reordered.shape(),
          reordered.byte_strides()};
}

}  // namespace pluck::internal
