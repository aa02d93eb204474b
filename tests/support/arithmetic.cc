#include "pluck/tests/support/arithmetic.h"

#include <algorithm>

namespace pluck::testing::reference {

namespace {

using E = ElementType;

uint64_t InfinityOf(FloatFormat format) {
  return static_cast<uint64_t>(2 * format.bias() + 1) << format.mantissa_bits;
}

bool IsNaN(const uint8_t* from, FloatFormat format) {
  uint64_t bits = 0;
  std::memcpy(&bits, from, format.bytes);
  return bits % (uint64_t{1} << (8 * format.bytes - 1)) > InfinityOf(format);
}

}  // namespace

std::optional<FloatFormat> FloatFormatOf(MLDataType type) {
  switch (type->element_type()) {
    case E::kFloat16:
      return FloatFormat{2, 10};
    case E::kBFloat16:
      return FloatFormat{2, 7};
    case E::kFloat:
    case E::kComplex64:
      return FloatFormat{4, 23};
    case E::kDouble:
    case E::kComplex128:
      return FloatFormat{8, 52};
    default:
      return std::nullopt;
  }
}

uint16_t Narrow(double value, FloatFormat format) {
  if (std::isnan(value)) return 0x7FFF;
  const uint64_t sign = std::signbit(value) ? 0x8000 : 0;
  if (std::isinf(value)) return sign | InfinityOf(format);
  const int exponent = std::max(std::ilogb(value), 1 - format.bias());
  const auto steps = static_cast<uint64_t>(std::nearbyint(
      std::ldexp(std::abs(value), format.mantissa_bits - exponent)));
  const uint64_t below = exponent + format.bias() - 1;
  return sign |
         std::min((below << format.mantissa_bits) + steps, InfinityOf(format));
}

Array WithNaNsOf(const Array& expected, Array got,
                 const std::vector<bool>& where) {
  const std::optional<FloatFormat> format = FloatFormatOf(expected.type);
  if (!format || got.bytes.size() != expected.bytes.size() || got == expected)
    return got;
  for (size_t at = 0; at < got.bytes.size(); at += format->bytes) {
    if (IsNaN(&expected.bytes[at], *format) && IsNaN(&got.bytes[at], *format) &&
        where[at / expected.width]) {
      std::memcpy(&got.bytes[at], &expected.bytes[at], format->bytes);
    }
  }
  return got;
}

}  // namespace pluck::testing::reference
