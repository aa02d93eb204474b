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

absl::Status NoSuchArithmetic(MLDataType type, Reduction reduction) {
  constexpr const char* kNames[] = {"none", "add", "mul", "min", "max"};
  const auto number = static_cast<int>(reduction);
  if (number < 0 || number >= kCombines)
    return Invalid("reduction ", number, " is not known");
  return Invalid("elements of ", DataType::ToString(type),
                 " have no reduction \"", kNames[number], "\"");
}

}  // namespace pluck::internal
