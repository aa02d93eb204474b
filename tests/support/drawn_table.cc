#include "pluck/tests/support/drawn_table.h"

#include <algorithm>
#include <vector>

#include "pluck/tests/support/dequantized.h"

namespace pluck::testing {

using E = ElementType;

DrawnTable::DrawnTable(Draw& draw, int64_t rows, int64_t width,
                       std::ostream& story)
    : draw_(draw), story_(story) {
  (this->*draw_.OneOf({&DrawnTable::Blocks, &DrawnTable::Blocks,
                       &DrawnTable::FusedRows, &DrawnTable::FusedRows,
                       &DrawnTable::TableBatchedRows, &DrawnTable::Ggml,
                       &DrawnTable::Ggml}))(rows, width);
}

void DrawnTable::Blocks(int64_t rows, int64_t width) {
  BlockFormat format = {
      draw_.OneOf({4, 8, 2}),
      draw_.OneOf<int64_t>({32, 16, 128, 1 + draw_.Below(70), INT64_MAX}),
      draw_.OneIn(2), width};
  story_ << "bits " << format.bits << " block_size " << format.block_size
         << " signed " << format.is_signed << " width " << width;
  const Dims blocks = {rows,
                       width == 0 ? 0 : 1 + (width - 1) / format.block_size};
  Array code_values, zero_values;
  const TensorView codes = Codes({rows, width}, format, code_values);
  if (codes.shape().NumDimensions() == 2 && width * format.bits % 8 == 0 &&
      draw_.OneIn(2))
    format.width.reset();
  Array scales =
      draw_.Numbers(TypeOf(draw_.OneOf({E::kFloat, E::kFloat16, E::kBFloat16})),
                    blocks[1] == 1 && draw_.OneIn(2) ? Dims{rows} : blocks);
  const TensorView placed_scales = Place(scales);
  ZeroPoint zero_point;
  if (draw_.OneIn(2)) {
    zero_point = Codes(blocks, format, zero_values);
  } else {
    const int64_t range = 1 << format.bits;
    const auto zero = static_cast<int32_t>(draw_.Below(range) -
                                           (format.is_signed ? range / 2 : 0));
    story_ << "zero point " << zero;
    zero_point = int64_t{zero};
    zero_values =
        Array::Of(blocks, std::vector<int32_t>(Product(blocks), zero));
  }
  table_ = QuantizedTable::FromBlocks(codes, placed_scales, zero_point, format);
  floats_ = reference::FromBlocks(code_values, scales, zero_values,
                                  format.block_size);
}

TensorView DrawnTable::Codes(const Dims& dims, const BlockFormat& format,
                             Array& values) {
  const int64_t bits = format.bits;
  const bool is_flat = draw_.OneIn(3);
  const bool is_packed = is_flat && bits < 8 && draw_.OneIn(2);
  const int64_t row_bits =
      is_flat ? dims[1] * bits : (dims[1] * bits + 7) / 8 * 8;
  Array bytes = draw_.Data(
      TypeOf(format.is_signed && draw_.OneIn(2) ? E::kInt8 : E::kUInt8),
      is_flat ? Dims{(dims[0] * row_bits + 7) / 8}
              : Dims{dims[0], row_bits / 8});
  TensorView view = is_packed ? Place(bytes, draw_.Contiguous()) : Place(bytes);
  std::vector<int32_t> codes(Product(dims));
  const int range = 1 << bits;
  for (int64_t i = 0; i < Product(dims); ++i) {
    const int64_t bit = i / dims[1] * row_bits + i % dims[1] * bits;
    codes[i] = (bytes.bytes[bit / 8] >> bit % 8) % range;
    if (format.is_signed && codes[i] >= range / 2) codes[i] -= range;
  }
  values = Array::Of(dims, codes);
  if (!is_packed) return view;
  const E types[2][2] = {{E::kUInt2, E::kInt2}, {E::kUInt4, E::kInt4}};
  return {TypeOf(types[bits / 4][format.is_signed ? 1 : 0]), view.data(), dims};
}

void DrawnTable::FusedRows(int64_t rows, int64_t width) {
  const auto bits = draw_.OneOf<int64_t>({8, 4, 2});
  story_ << "fused bits " << bits;
  const int64_t code_bytes = width * bits / 8, step = bits == 8 ? 4 : 2;
  const Array bytes =
      ByteRows({rows, code_bytes + 2 * step},
               bits == 8 ? E::kFloat : E::kFloat16, code_bytes, 2, 1);
  table_ = QuantizedTable::FromFusedRows(PlaceRows(bytes), bits);
  floats_ = reference::FromFusedRows(bytes, bits);
}

void DrawnTable::TableBatchedRows(int64_t rows, int64_t width) {
  const auto bits = draw_.OneOf<int64_t>({8, 4, 2});
  story_ << "table-batched bits " << bits << " width " << width;
  const Array bytes =
      ByteRows({rows, 4 + (width * bits + 7) / 8 + draw_.OneOf({0, 3})},
               E::kFloat16, 0, 2, 1);
  table_ = QuantizedTable::FromTableBatchedRows(PlaceRows(bytes), bits, width);
  floats_ = reference::FromTableBatchedRows(bytes, bits, width);
  prunes_ = true;
}

void DrawnTable::Ggml(int64_t rows, int64_t width) {
  const auto type =
      static_cast<GgmlType>(draw_.OneOf({2, 3, 6, 7, 8, 12, 13, 14, 20}));
  story_ << "ggml type " << static_cast<int>(type);
  const reference::GgmlBlock block = reference::GgmlBlockOf(type);
  // A narrow table keeps to its budget by rounding down to no block at all.
  const int64_t blocks = (width + block.elements * 7 / 8) / block.elements;
  const Array bytes = ByteRows({rows, blocks * block.bytes}, E::kFloat16,
                               block.factors_at, block.factors, blocks);
  table_ = QuantizedTable::FromGgml(PlaceRows(bytes), type);
  floats_ = reference::FromGgml(bytes, type);
}

Array DrawnTable::ByteRows(const Dims& dims, E type, int64_t first,
                           int64_t count, int64_t blocks) {
  Array bytes = draw_.Data(TypeOf(E::kUInt8), dims);
  const Array floats = draw_.Numbers(TypeOf(type), {dims[0] * blocks, count});
  for (int64_t i = 0; i < floats.dims[0]; ++i) {
    std::copy_n(floats.at(i * count), count * floats.width,
                bytes.at(i * (dims[1] / blocks) + first));
  }
  return bytes;
}

TensorView DrawnTable::PlaceRows(const Array& rows) {
  Placement placement = draw_.Contiguous();
  if (rows.size() != 0 && draw_.OneIn(3))
    placement.strides = {(rows.dims[1] + draw_.Below(9)) * draw_.OneOf({1, -1}),
                         1};
  return Place(rows, placement);
}

TensorView DrawnTable::Place(Array& array) {
  const Placement placement = draw_.Any(array);
  return Place(array, placement);
}

TensorView DrawnTable::Place(const Array& array, const Placement& placement) {
  story_ << "\n"
         << array << " strides " << TensorShape(placement.strides) << "\n";
  return planes_.emplace_back(array, placement).view();
}

}  // namespace pluck::testing
