// How the elements of a type are stored, and so how they can be moved.

#ifndef PLUCK_KERNELS_INTERNAL_LAYOUT_ELEMENT_KIND_H_
#define PLUCK_KERNELS_INTERNAL_LAYOUT_ELEMENT_KIND_H_

#include <cstdint>

#include "absl/numeric/bits.h"
#include "pluck/types/data_type.h"

namespace pluck::internal {

enum class ElementKind : uint8_t {
  kPlain,   // Whole bytes that memcpy may move.
  kPacked,  // Several to a byte.
  kString,
};

inline ElementKind KindOf(MLDataType type) {
  if (type->BitWidth() < 8) return ElementKind::kPacked;
  return type->element_type() == ElementType::kString ? ElementKind::kString
                                                      : ElementKind::kPlain;
}

// Whether elements of this many bytes can be the lanes of a vector.
inline bool IsLaneWidth(int64_t bytes) {
  return bytes == 1 || bytes == 2 || bytes == 4 || bytes == 8;
}

// `bytes` must be a power of two. The result indexes tables of loops.
inline int Log2(int64_t bytes) {
  return absl::countr_zero(static_cast<uint64_t>(bytes));
}

// Offsets and strides count units: bits for packed types, bytes for all others.
inline int64_t UnitsPerElement(MLDataType type) {
  const int64_t bits = type->BitWidth();
  return bits < 8 ? bits : bits / 8;
}

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_LAYOUT_ELEMENT_KIND_H_
