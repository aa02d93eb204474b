// A table of numbers, plain or quantised, as rows of columns.

#ifndef PLUCK_KERNELS_INTERNAL_BAGS_TABLE_H_
#define PLUCK_KERNELS_INTERNAL_BAGS_TABLE_H_

#include <algorithm>
#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "pluck/kernels/internal/layout/conversion.h"
#include "pluck/kernels/internal/layout/strided_layout.h"
#include "pluck/kernels/internal/simd/bag_loops.h"
#include "pluck/kernels/internal/simd/quantized_rows.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

// Returns nullopt for a type that has no bag loops.
inline std::optional<BagElement> BagElementOf(MLDataType type) {
  switch (type->element_type()) {
    case ElementType::kFloat:
      return BagElement::kFloat32;
    case ElementType::kFloat16:
      return BagElement::kFloat16;
    case ElementType::kBFloat16:
      return BagElement::kBFloat16;
    case ElementType::kDouble:
      return BagElement::kFloat64;
    case ElementType::kInt32:
      return BagElement::kInt32;
    case ElementType::kInt64:
      return BagElement::kInt64;
    default:
      return std::nullopt;
  }
}

// The type in which elements are reduced.
inline MLDataType TotalTypeOf(BagElement element) {
  if (element == BagElement::kFloat64) return DataType::GetType<double>();
  if (element == BagElement::kInt32) return DataType::GetType<int32_t>();
  if (element == BagElement::kWideInt32 || element == BagElement::kInt64)
    return DataType::GetType<int64_t>();
  return DataType::GetType<float>();
}

struct Table {
  // The data is valid, has a rank of 1 or more, and has a BagElement.
  explicit Table(const TensorView& plain);
  // `given` must outlive this.
  explicit Table(const QuantizedRows& given);

  // The bytes that reading a row costs.
  int64_t row_bytes() const;

  // A part of a row that is read by itself starts at a multiple of this.
  int64_t column_grain() const {
    return std::max<int64_t>(
        64, quantized != nullptr ? BlockOf(quantized->packing).elements : 0);
  }

  int64_t weight_bytes() const { return element_bytes == 8 ? 8 : 4; }
  int64_t total_bytes() const {
    return element == BagElement::kWideInt32 ? 8 : weight_bytes();
  }

  int64_t rows;
  int64_t columns;
  // What a plain table holds, or a quantised one becomes.
  BagElement element = BagElement::kFloat32;
  int64_t element_bytes = sizeof(float);

  const uint8_t* data;
  int64_t row_stride;
  StridedLayout row;  // Of a plain table.
  const QuantizedRows* quantized = nullptr;
};

// The padding index of a call on a quantised table, whose pruned id is padding
// too. It is an error to give another.
absl::StatusOr<std::optional<int64_t>> PaddingOf(const QuantizedRows& table,
                                                 std::optional<int64_t> given);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_BAGS_TABLE_H_
