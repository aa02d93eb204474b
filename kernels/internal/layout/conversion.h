// Which types a call can convert between on its way.

#ifndef PLUCK_KERNELS_INTERNAL_LAYOUT_CONVERSION_H_
#define PLUCK_KERNELS_INTERNAL_LAYOUT_CONVERSION_H_

#include <cstdint>
#include <optional>

#include "pluck/kernels/internal/simd/convert_loops.h"
#include "pluck/types/data_type.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

inline std::optional<FloatFormat> FloatFormatOf(MLDataType type) {
  switch (type->element_type()) {
    case ElementType::kFloat:
      return FloatFormat::kFloat32;
    case ElementType::kFloat16:
      return FloatFormat::kFloat16;
    case ElementType::kBFloat16:
      return FloatFormat::kBFloat16;
    default:
      return std::nullopt;
  }
}

// Whether one type is float32, and the other float16 or bfloat16.
inline bool Converts(MLDataType from, MLDataType to) {
  const std::optional<FloatFormat> a = FloatFormatOf(from);
  const std::optional<FloatFormat> b = FloatFormatOf(to);
  return a && b && BytesOf(*a) != BytesOf(*b);
}

// Returns null if the types are the same. Otherwise they must pass Converts.
inline const Conversion* ConversionOf(int64_t target, MLDataType from,
                                      MLDataType to) {
  if (from == to) return nullptr;
  return &GetConvertLoops(target).Between(*FloatFormatOf(from),
                                          *FloatFormatOf(to));
}

// Whether a quick pass shows that converting a valid view to the type `to`
// makes no finite number infinite.
bool SurelyStaysFinite(int64_t target, const TensorView& view, MLDataType to);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_LAYOUT_CONVERSION_H_
