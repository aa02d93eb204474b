#include "pluck/kernels/internal/bags/table.h"

#include "pluck/base/status.h"

namespace pluck::internal {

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
  const PackedBlock block = BlockOf(quantized->packing);
  return columns / block.elements * block.bytes + 1;
}

absl::StatusOr<std::optional<int64_t>> PaddingOf(const QuantizedRows& table,
                                                 std::optional<int64_t> given) {
  constexpr int64_t kPruned = -1;
  if (!table.prunes) return given;
  if (given.value_or(kPruned) == kPruned) return kPruned;
  return Invalid(
      "table-batched rows skip the pruned id -1, and take no other padding "
      "index such as ",
      *given);
}

}  // namespace pluck::internal
