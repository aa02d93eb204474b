#include "pluck/kernels/internal/scatter/arithmetic.h"

#include "pluck/base/status.h"
#include "pluck/kernels/internal/layout/element_kind.h"

namespace pluck::internal {

std::optional<Arithmetic> ArithmeticOf(MLDataType type, Reduction reduction) {
  using E = ElementType;
  const auto bytes = static_cast<int64_t>(type->Size());
  if (reduction == Reduction::kNone) return Assigning(bytes);
  if (reduction < Reduction::kNone || reduction > Reduction::kMax)
    return std::nullopt;
  static_assert(static_cast<int>(Reduction::kMax) ==
                static_cast<int>(Combine::kMax));
  const auto combine = static_cast<Combine>(reduction);
  const bool orders = combine == Combine::kMin || combine == Combine::kMax;
  const auto integer = [&](Lane narrowest) {
    return Arithmetic{
        combine, static_cast<Lane>(static_cast<int>(narrowest) + Log2(bytes)),
        bytes};
  };
  switch (type->element_type()) {
    case E::kFloat:
      return Arithmetic{combine, Lane::kFloat32, bytes};
    case E::kDouble:
      return Arithmetic{combine, Lane::kFloat64, bytes};
    case E::kFloat16:
      return Arithmetic{combine, Lane::kFloat16, bytes};
    case E::kBFloat16:
      return Arithmetic{combine, Lane::kBFloat16, bytes};
    case E::kInt8:
    case E::kInt16:
    case E::kInt32:
    case E::kInt64:
      return integer(orders ? Lane::kInt8 : Lane::kUInt8);
    case E::kUInt8:
    case E::kUInt16:
    case E::kUInt32:
    case E::kUInt64:
      return integer(Lane::kUInt8);
    case E::kBool: {
      const bool is_or = combine == Combine::kAdd || combine == Combine::kMax;
      return Arithmetic{is_or ? Combine::kMax : Combine::kMin, Lane::kBool,
                        bytes};
    }
    case E::kComplex64:
    case E::kComplex128:
      if (orders) return std::nullopt;
      if (combine == Combine::kAdd)
        return Arithmetic{combine, bytes == 8 ? Lane::kFloat32 : Lane::kFloat64,
                          bytes / 2};
      return Arithmetic{
          combine, bytes == 8 ? Lane::kComplex64 : Lane::kComplex128, bytes};
    default:
      return std::nullopt;
  }
}

std::optional<Arithmetic> ArithmeticOfTimes(Reduction reduction) {
  std::optional<Arithmetic> arithmetic =
      ArithmeticOf(DataType::GetType<int64_t>(), reduction);
  // NaT is the lowest int64, so the plain integer minimum already handles it.
  if (arithmetic && reduction != Reduction::kNone &&
      reduction != Reduction::kMin) {
    arithmetic->lane = Lane::kTime;
  }
  return arithmetic;
}

const uint8_t* IdentityOf(MLDataType type, Reduction reduction) {
  // Each is one or two little-endian words.
  struct Identities {
    uint64_t add[2], mul[2], min[1], max[1];
  };
  constexpr uint64_t kTop = uint64_t{1} << 63;
  constexpr uint64_t kFloatOne = 0x3F80'0000,
                     kDoubleOne = 0x3FF0'0000'0000'0000;
  static constexpr Identities kUnsigned = {{0}, {1}, {UINT64_MAX}, {0}};
  static constexpr Identities kBool = {{0}, {1}, {1}, {0}};
  static constexpr Identities kSigned[] = {
      {{0}, {1}, {0x7F}, {0x80}},
      {{0}, {1}, {0x7FFF}, {0x8000}},
      {{0}, {1}, {0x7FFF'FFFF}, {0x8000'0000}},
      {{0}, {1}, {kTop - 1}, {kTop}}};
  static constexpr Identities kHalf = {{0x8000}, {0x3C00}, {0x7C00}, {0xFC00}};
  static constexpr Identities kBrain = {{0x8000}, {0x3F80}, {0x7F80}, {0xFF80}};
  static constexpr Identities kFloat = {
      {kTop | kTop >> 32}, {kFloatOne}, {0x7F80'0000}, {0xFF80'0000}};
  static constexpr Identities kDouble = {{kTop, kTop},
                                         {kDoubleOne},
                                         {0x7FF0'0000'0000'0000},
                                         {0xFFF0'0000'0000'0000}};
  using E = ElementType;
  const E element = type->element_type();
  const bool is_signed = element == E::kInt8 || element == E::kInt16 ||
                         element == E::kInt32 || element == E::kInt64;
  const Identities& of =
      element == E::kFloat || element == E::kComplex64     ? kFloat
      : element == E::kDouble || element == E::kComplex128 ? kDouble
      : element == E::kFloat16                             ? kHalf
      : element == E::kBFloat16                            ? kBrain
      : element == E::kBool                                ? kBool
      : is_signed ? kSigned[Log2(static_cast<int64_t>(type->Size()))]
                  : kUnsigned;
  return reinterpret_cast<const uint8_t*>(
      reduction == Reduction::kAdd   ? of.add
      : reduction == Reduction::kMul ? of.mul
      : reduction == Reduction::kMin ? of.min
                                     : of.max);
}

absl::Status NoSuchArithmetic(MLDataType type, Reduction reduction) {
  constexpr const char* kNames[] = {"none", "add", "mul", "min", "max", "mean"};
  const auto number = static_cast<int>(reduction);
  if (number < 0 || reduction > Reduction::kMean)
    return Invalid("reduction ", number, " is not known");
  return Invalid("elements of ", DataType::ToString(type),
                 " have no reduction \"", kNames[number], "\"");
}

}  // namespace pluck::internal
