#include "pluck/kernels/internal/layout/addressing.h"

#include "pluck/kernels/internal/simd/loops.h"

namespace pluck::internal {
namespace {

size_t RankOf(const TensorView& view) { return view.shape().NumDimensions(); }

// Sets all but the slabs and the picks. A table is the dimensions of the data
// from `table_begin` on, and a row those from `row_begin` on.
void DescribeData(const TensorView& data, const Strides& strides,
                  size_t table_begin, size_t row_begin, Addressing& rows) {
  rows.kind = KindOf(data.type());
  rows.width = UnitsPerElement(data.type());
  rows.row.Push(data.shape(), strides, row_begin, RankOf(data));
  rows.table_bytes = rows.BytesOf(data.shape().SizeFromDimension(table_begin));
  rows.table_is_contiguous = data.is_contiguous();
  rows.table_stride = rows.table_bytes;
  if (!data.is_contiguous()) {
    StridedLayout table, tables;
    table.Push(data.shape(), strides, table_begin, RankOf(data));
    tables.Push(data.shape(), strides, 0, table_begin);
    rows.table_is_contiguous = table.IsLine(rows.width);
    const int64_t stride = tables.line().stride;
    const bool in_order = tables.rank() == 1 && stride >= rows.table_bytes &&
                          stride <= 2 * rows.table_bytes + kCacheLine;
    rows.table_stride = in_order ? stride : 0;
  }
  rows.table_is_empty = data.size() == 0;
  rows.data_bytes = rows.BytesOf(data.size());
  rows.data_is_contiguous = data.is_contiguous();
}

// With one pick, a line of slabs can be treated as one longer row. That row is
// simpler to copy if it is contiguous, as a column of a transposed matrix is,
// or if its elements are too far apart to share a vector.
void JoinSlabsOfOneRow(Addressing& rows) {
  constexpr int64_t kVectorBytes = 16;
  const auto [slabs, stride] = rows.slabs.line();
  if (rows.picks != 1 || rows.kind != ElementKind::kPlain ||
      rows.table_is_empty || slabs == 1)
    return;
  const bool follow_on =
      stride == rows.row_units() && rows.row.IsLine(rows.width);
  const bool far_apart = rows.row.size() == 1 && IsLaneWidth(rows.width) &&
                         (stride >= kVectorBytes || stride == 2 * rows.width);
  if (!follow_on && !far_apart) return;
  const int64_t elements = slabs * rows.row.size();
  rows.slabs = rows.slabs.Slice(0, rows.slabs.rank() - 1);
  rows.row = StridedLayout();
  rows.row.Push(elements, follow_on ? rows.width : stride);
  rows.table_bytes = rows.data_bytes / rows.slabs.size();
  rows.table_stride = 0;
  rows.table_is_contiguous = false;
}

IndexedRows DescribeAlongAxis(const TensorView& data, const TensorView& indices,
                              size_t axis, size_t batch_dims) {
  IndexedRows result;
  auto& [rows, index] = result;
  const Strides strides(data);
  const Strides index_strides(indices);
  DescribeData(data, strides, axis, axis + 1, rows);
  index.first_axis = axis;
  rows.picks_per_table = indices.shape().SizeFromDimension(batch_dims);
  if (batch_dims == 0) {
    rows.slabs.Push(data.shape(), strides, 0, axis);
  } else {
    // A batch's indices are read again for each of its tables.
    index.batch_values = rows.picks_per_table;
    index.repeats = data.shape().SizeHelper(batch_dims, axis);
    index.values.Push(indices.shape(), index_strides, 0, batch_dims);
    index.values.Push(index.repeats, 0);
    index.bases.Push(data.shape(), strides, 0, axis);
    index.bases.Push(rows.picks_per_table, 0);
  }
  index.values.Push(indices.shape(), index_strides, batch_dims,
                    RankOf(indices));
  rows.picks = index.values.size();
  return result;
}

}  // namespace

IndexedRows DescribeGather(const TensorView& data, const TensorView& indices,
                           size_t axis, size_t batch_dims) {
  IndexedRows result = DescribeAlongAxis(data, indices, axis, batch_dims);
  JoinSlabsOfOneRow(result.rows);
  return result;
}

IndexedRows DescribeScatter(const TensorView& data, const TensorView& indices,
                            size_t axis) {
  return DescribeAlongAxis(data, indices, axis, 0);
}

IndexedRows DescribeGatherElements(const TensorView& data,
                                   const TensorView& indices, size_t axis) {
  IndexedRows result;
  auto& [rows, index] = result;
  const TensorShape& shape = indices.shape();
  const Strides strides(data);
  const Strides index_strides(indices);
  // An index that is broadcast along whole trailing dimensions picks a row.
  size_t row_begin = shape.NumDimensions();
  while (row_begin > axis + 1 && index_strides[row_begin - 1] == 0 &&
         shape[row_begin - 1] == data.shape()[row_begin - 1]) {
    --row_begin;
  }
  DescribeData(data, strides, axis, row_begin, rows);
  index.first_axis = axis;
  index.broadcast = rows.row.size();
  index.values.Push(shape, index_strides, 0, row_begin);
  for (size_t i = 0; i < row_begin; ++i) {
    index.bases.Push(shape[i], i == axis ? 0 : strides[i]);
  }
  rows.picks = index.values.size();
  rows.picks_per_table = shape.SizeHelper(axis, row_begin);
  return result;
}

IndexedRows DescribeGatherND(const TensorView& data, const TensorView& indices,
                             size_t batch_dims) {
  IndexedRows result;
  auto& [rows, index] = result;
  const size_t last = RankOf(indices) - 1;
  const Strides strides(data);
  index.first_axis = batch_dims;
  index.depth = static_cast<size_t>(indices.shape()[last]);
  DescribeData(data, strides, batch_dims, batch_dims + index.depth, rows);
  rows.picks_per_table = indices.shape().SizeHelper(batch_dims, last);
  index.values.Push(indices.shape(), Strides(indices), 0, last + 1);
  index.bases.Push(data.shape(), strides, 0, batch_dims);
  index.bases.Push(rows.picks_per_table, 0);
  rows.picks = index.bases.size();
  return result;
}

MaskedRows DescribeCompress(const TensorView& data, size_t begin, size_t end,
                            int64_t hits) {
  MaskedRows result;
  auto& [rows, candidates] = result;
  const Strides strides(data);
  DescribeData(data, strides, begin, end, rows);
  rows.slabs.Push(data.shape(), strides, 0, begin);
  rows.picks = rows.picks_per_table = hits;
  candidates.Push(data.shape(), strides, begin, end);
  JoinSlabsOfOneRow(rows);
  return result;
}

}  // namespace pluck::internal
