#include "pluck/kernels/internal/bags/table.h"

namespace pluck::internal {

std::optional<FloatFormat> FloatFormatOf(MLDataType type) {
  static_assert(static_cast<int>(BagElement::kBFloat16) ==
                static_cast<int>(FloatFormat::kBFloat16));
  const std::optional<BagElement> element = BagElementOf(type);
  if (!element || *element > BagElement::kBFloat16) return std::nullopt;
  return static_cast<FloatFormat>(*element);
}

Table::Table(const TensorView& plain)
    : rows(plain.shape()[0]),
      columns(plain.shape().SizeFromDimension(1)),
      element(*BagElementOf(plain.type())),
      element_bytes(UnitsPerElement(plain.type())),
      data(static_cast<const uint8_t*>(plain.data())) {
  const Strides strides(plain);
  row_stride = strides[0];
  if (plain.size() != 0)
    row.Push(plain.shape(), strides, 1, plain.shape().NumDimensions());
}

Table::Table(const QuantizedRows& given)
    : rows(given.rows),
      columns(given.width),
      data(given.codes.data),
      row_stride(given.codes.row_stride),
      quantized(&given) {}

int64_t Table::row_bytes() const {
  if (quantized == nullptr) return columns * element_bytes;
  // One more for the scales, so that no row has a size of 0.
  return columns / (8 / BitsOf(quantized->packing)) + 1;
}

TensorView RowNumbers(const TensorShape& shape) {
  static constexpr uint8_t kNothing = 0;
  const int64_t strides[kMaxRank] = {1};
  return {&kNothing, shape, {strides, shape.NumDimensions()}};
}

}  // namespace pluck::internal
