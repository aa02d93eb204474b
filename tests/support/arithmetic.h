// Arithmetic on single elements, for the references.

#ifndef PLUCK_TESTS_SUPPORT_ARITHMETIC_H_
#define PLUCK_TESTS_SUPPORT_ARITHMETIC_H_

#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <type_traits>
#include <vector>

#include "pluck/kernels/options.h"
#include "pluck/tests/support/array.h"

namespace pluck::testing::reference {

// How a float that has arithmetic, or each half of a complex number, is stored.
struct FloatFormat {
  int bytes;
  int mantissa_bits;

  int bias() const { return (1 << (8 * bytes - mantissa_bits - 2)) - 1; }
};

std::optional<FloatFormat> FloatFormatOf(MLDataType type);

// The nearest float of 16 bits, with ties to even.
uint16_t Narrow(double value, FloatFormat format);

// `got`, with the payloads of `expected` where both have NaNs, in the elements
// that `where` marks.
Array WithNaNsOf(const Array& expected, Array got,
                 const std::vector<bool>& where);

template <typename T>
T Load(const uint8_t* from) {
  T value;
  std::memcpy(&value, from, sizeof(T));
  return value;
}

template <typename T>
void Store(T value, uint8_t* to) {
  std::memcpy(to, &value, sizeof(T));
}

template <typename T>
T Reduce(Reduction reduction, T a, T b) {
  const bool adds = reduction == Reduction::kAdd;
  const bool is_min = reduction == Reduction::kMin;
  if (adds || reduction == Reduction::kMul) {
    using Wide = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;
    const auto x = static_cast<Wide>(+a), y = static_cast<Wide>(+b);
    return static_cast<T>(adds ? x + y : x * y);
  }
  if constexpr (std::is_floating_point_v<T>) {
    if (std::isnan(a) || std::isnan(b))
      return std::numeric_limits<T>::quiet_NaN();
    if (a == b) return std::signbit(a) == is_min ? a : b;
  }
  return (a < b) == is_min ? a : b;
}

// The product goes through a volatile, so that the compiler makes no FMA.
template <typename T>
T Times(T a, T b) {
  const volatile T product = Reduce(Reduction::kMul, a, b);
  return product;
}

}  // namespace pluck::testing::reference

#endif  // PLUCK_TESTS_SUPPORT_ARITHMETIC_H_
