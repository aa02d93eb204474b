#include "pluck/kernels/internal/layout/row_layout.h"

namespace pluck::internal {

namespace {

// The stride of the dimensions [begin, end) if they step as one. If they have
// only one position, it is `otherwise`.
std::optional<int64_t> EvenStride(const TensorView& strided, size_t begin,
                                  size_t end, int64_t otherwise) {
  const auto dims = strided.shape().GetDims();
  int64_t stride = otherwise;
  int64_t size = 1;
  for (size_t i = end; i-- > begin; size *= dims[i]) {
    if (dims[i] == 1) continue;
    if (size == 1) stride = strided.byte_strides()[i];
    if (strided.byte_strides()[i] != size * stride) return std::nullopt;
  }
  return stride;
}

}  // namespace

int64_t BroadcastStride(const TensorView& view, const Strides& strides,
                        size_t from_end) {
  const size_t rank = view.shape().NumDimensions();
  if (from_end >= rank || view.shape()[rank - 1 - from_end] == 1) return 0;
  return strides[rank - 1 - from_end];
}

RowLayout::RowLayout(const TensorView& view, const TensorShape& shape,
                     int64_t row_elements)
    : data(static_cast<const uint8_t*>(view.data())),
      type(view.type()),
      width(UnitsPerElement(type)) {
  const Strides strides(view);
  const size_t rank = shape.NumDimensions();
  size_t row_begin = rank;
  for (int64_t elements = 1; elements < row_elements;)
    elements *= shape[--row_begin];
  for (size_t i = 0; i < rank; ++i) {
    (i < row_begin ? rows : row)
        .Push(shape[i], BroadcastStride(view, strides, rank - 1 - i));
  }
}

std::optional<RowStrides> EvenStridesOf(const TensorView& strided,
                                        size_t slab_rank, size_t row_rank) {
  const auto dims = strided.shape().GetDims();
  const size_t row_begin = dims.size() - row_rank;
  const int64_t width = strided.type()->BitWidth() >> 3;
  if (EvenStride(strided, row_begin, dims.size(), width) != width)
    return std::nullopt;
  int64_t row_bytes = width;
  for (const int64_t dim : dims.subspan(row_begin)) row_bytes *= dim;
  const auto row = EvenStride(strided, slab_rank, row_begin, row_bytes);
  const auto slab = EvenStride(strided, 0, slab_rank, 0);
  if (!row || !slab) return std::nullopt;
  return RowStrides{*row, *slab};
}

}  // namespace pluck::internal
