// Where the updates of a scatter are.
//
// A scatter is a gather that runs backwards. Its Addressing picks rows of the
// destination, and the updates stand where the gather's output would.

#ifndef PLUCK_KERNELS_INTERNAL_SCATTER_UPDATE_LAYOUT_H_
#define PLUCK_KERNELS_INTERNAL_SCATTER_UPDATE_LAYOUT_H_

#include <cstddef>
#include <cstdint>

#include "absl/types/span.h"
#include "pluck/kernels/internal/layout/strided_layout.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

struct UpdateLayout {
  // `updates` can be broadcast to `shape`, which is not empty. Its last
  // dimensions make rows of `row_elements`.
  UpdateLayout(const TensorView& updates, const TensorShape& shape,
               int64_t row_elements);

  const uint8_t* data;
  StridedLayout rows;  // Where each row starts, slab by slab and pick by pick.
  StridedLayout row;   // Where each element of a row is.
};

// The stride of `updates` along a dimension of the shape that they are
// broadcast to. `from_end` is 0 for the last.
int64_t BroadcastStride(const TensorView& updates, const Strides& strides,
                        size_t from_end);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SCATTER_UPDATE_LAYOUT_H_
