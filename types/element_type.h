// The types that a tensor's elements can have, and the C++ type of each.
//
//   const Float16 halves[] = {{0x3C00}, {0x4000}};  // The bits of 1 and 2.
//   TensorView(halves, {2}).type()->element_type();  // ElementType::kFloat16

#ifndef PLUCK_TYPES_ELEMENT_TYPE_H_
#define PLUCK_TYPES_ELEMENT_TYPE_H_

#include <complex>
#include <cstdint>
#include <string>
#include <type_traits>

namespace pluck {

// The numbers are ONNX's (TensorProto.DataType).
enum class ElementType : int32_t {
  kBytes = 0,  // Plain data of some size: see DataType::GetBytesType.
  kFloat = 1,
  kUInt8 = 2,
  kInt8 = 3,
  kUInt16 = 4,
  kInt16 = 5,
  kInt32 = 6,
  kInt64 = 7,
  kString = 8,
  kBool = 9,
  kFloat16 = 10,
  kDouble = 11,
  kUInt32 = 12,
  kUInt64 = 13,
  kComplex64 = 14,
  kComplex128 = 15,
  kBFloat16 = 16,
  kFloat8E4M3FN = 17,
  kFloat8E4M3FNUZ = 18,
  kFloat8E5M2 = 19,
  kFloat8E5M2FNUZ = 20,
  kUInt4 = 21,
  kInt4 = 22,
  kFloat4E2M1 = 23,
  kFloat8E8M0 = 24,
  kUInt2 = 25,
  kInt2 = 26,
};

namespace internal {

// Storage for a type that C++ lacks.
template <ElementType kType, typename Storage>
struct Bits {
  Storage bits;
};

}  // namespace internal

// Each of these has one member, `bits`. The x2 and x4 types hold that many
// elements in a byte, the first in the low bits.
using Float16 = internal::Bits<ElementType::kFloat16, uint16_t>;
using BFloat16 = internal::Bits<ElementType::kBFloat16, uint16_t>;
using Float8E4M3FN = internal::Bits<ElementType::kFloat8E4M3FN, uint8_t>;
using Float8E4M3FNUZ = internal::Bits<ElementType::kFloat8E4M3FNUZ, uint8_t>;
using Float8E5M2 = internal::Bits<ElementType::kFloat8E5M2, uint8_t>;
using Float8E5M2FNUZ = internal::Bits<ElementType::kFloat8E5M2FNUZ, uint8_t>;
using Float8E8M0 = internal::Bits<ElementType::kFloat8E8M0, uint8_t>;
using UInt4x2 = internal::Bits<ElementType::kUInt4, uint8_t>;
using Int4x2 = internal::Bits<ElementType::kInt4, uint8_t>;
using Float4E2M1x2 = internal::Bits<ElementType::kFloat4E2M1, uint8_t>;
using UInt2x4 = internal::Bits<ElementType::kUInt2, uint8_t>;
using Int2x4 = internal::Bits<ElementType::kInt2, uint8_t>;

namespace internal {

inline constexpr int kNumElementTypes = 26;

template <typename T>
constexpr ElementType BuiltinElementType() {
  using E = ElementType;
  if constexpr (std::is_same_v<T, bool>) {
    return E::kBool;
  } else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, char>) {
    constexpr bool kSigned = std::is_signed_v<T>;
    if (sizeof(T) == 1) return kSigned ? E::kInt8 : E::kUInt8;
    if (sizeof(T) == 2) return kSigned ? E::kInt16 : E::kUInt16;
    if (sizeof(T) == 4) return kSigned ? E::kInt32 : E::kUInt32;
    if (sizeof(T) == 8) return kSigned ? E::kInt64 : E::kUInt64;
  }
  if (std::is_same_v<T, float>) return E::kFloat;
  if (std::is_same_v<T, double>) return E::kDouble;
  if (std::is_same_v<T, std::complex<float>>) return E::kComplex64;
  if (std::is_same_v<T, std::complex<double>>) return E::kComplex128;
  if (std::is_same_v<T, std::string>) return E::kString;
  return E::kBytes;
}

// kBytes for a C++ type that is none of the 26.
template <typename T>
inline constexpr ElementType kElementTypeOf = BuiltinElementType<T>();
template <ElementType kType, typename Storage>
inline constexpr ElementType kElementTypeOf<Bits<kType, Storage>> = kType;

template <typename T>
inline constexpr bool kIsElement = kElementTypeOf<T> != ElementType::kBytes;

}  // namespace internal
}  // namespace pluck

#endif  // PLUCK_TYPES_ELEMENT_TYPE_H_
