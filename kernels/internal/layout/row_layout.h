// Where the rows of a gather's output or of a scatter's updates are.
//
// A scatter is a gather that runs backwards. Its Addressing picks rows of the
// destination, and the updates stand where the gather's output would.

#ifndef PLUCK_KERNELS_INTERNAL_LAYOUT_ROW_LAYOUT_H_
#define PLUCK_KERNELS_INTERNAL_LAYOUT_ROW_LAYOUT_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "pluck/kernels/internal/layout/strided_layout.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

struct RowLayout {
  // `view` can be broadcast to `shape`, which is not empty. Its last dimensions
  // make rows of `row_elements`.
  RowLayout(const TensorView& view, const TensorShape& shape,
            int64_t row_elements);

  RowLayout(const MutableTensorView& out, int64_t row_elements)
      : RowLayout(out, out.shape(), row_elements) {}

  bool has_contiguous_rows() const { return row.IsLine(width); }

  // The bytes from the end of a contiguous row to the next row of its line.
  int64_t gap() const {
    return rows.size() == 1 ? 0 : rows.line().stride - row.size() * width;
  }

  // For an output.
  uint8_t* RowAt(int64_t number) const {
    return const_cast<uint8_t*>(data) + rows.Offset(number);
  }

  const uint8_t* data;
  MLDataType type;
  int64_t width;       // The units in an element.
  StridedLayout rows;  // Where each row starts, slab by slab and pick by pick.
  StridedLayout row;   // Where each element of a row is.
};

// The stride of `view` along a dimension of the shape that it is broadcast to.
// `from_end` is 0 for the last.
int64_t BroadcastStride(const TensorView& view, const Strides& strides,
                        size_t from_end);

// For calls that have no time to make a RowLayout: the bytes from one row of a
// strided view to the next, and from one slab to the next.
struct RowStrides {
  int64_t row;
  int64_t slab;
};

// The first `slab_rank` dimensions count slabs, and the last `row_rank` make a
// row. Returns nullopt unless rows are contiguous and evenly spaced, and the
// slabs evenly spaced too.
std::optional<RowStrides> EvenStridesOf(const TensorView& strided,
                                        size_t slab_rank, size_t row_rank);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_LAYOUT_ROW_LAYOUT_H_
