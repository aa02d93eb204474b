// Reorders the dimensions of a call's tensors to suit a transposed output.
//
// A gather on the last axis of column-major matrices picks single elements.
// With the dimensions reversed, it picks whole contiguous rows.

#ifndef PLUCK_KERNELS_INTERNAL_LAYOUT_DIMENSION_ORDER_H_
#define PLUCK_KERNELS_INTERNAL_LAYOUT_DIMENSION_ORDER_H_

#include <cstddef>
#include <cstdint>

#include "pluck/types/tensor_view.h"

namespace pluck::internal {

class DimensionOrder {
 public:
  // From the longest stride of `written` to the shortest. It is valid, and not
  // empty.
  explicit DimensionOrder(const TensorView& written);

  // Whether the order is not row-major.
  bool differs() const { return differs_; }

  // The place of a dimension in the new order.
  size_t PlaceOf(size_t dim) const;

  // The view, broadcast to `shape` and then reordered. The shape has the rank
  // of `written`, and the view's type is not packed.
  TensorView Of(const TensorView& view, const TensorShape& shape) const;
  TensorView Of(const TensorView& view) const { return Of(view, view.shape()); }
  MutableTensorView ToWrite(const MutableTensorView& view) const;

 private:
  uint8_t dims_[kMaxRank];
  size_t rank_;
  bool differs_ = false;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_LAYOUT_DIMENSION_ORDER_H_
