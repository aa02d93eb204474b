// A test of each element against a number.
// Users include it as "pluck/kernels/comparison.h".

#ifndef PLUCK_KERNELS_ARGUMENTS_COMPARISON_H_
#define PLUCK_KERNELS_ARGUMENTS_COMPARISON_H_

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "pluck/types/element_type.h"

namespace pluck {

namespace internal {
struct ComparisonParts;
}  // namespace internal

enum class CompareOp {
  kEqual,
  kNotEqual,
  kLess,
  kLessEqual,
  kGreater,
  kGreaterEqual
};

// `element op value`. Values are compared, not bits: 300 is above every uint8,
// -0.0 equals 0, and NaN passes only kNotEqual. An integer that meets a float
// is first rounded to a double, as in NumPy. The float 0.1f is not the double
// 0.1.
class Comparison {
 public:
  template <typename T, typename = std::enable_if_t<std::is_arithmetic_v<T>>>
  Comparison(CompareOp op, T value) : op_(op) {
    if constexpr (std::is_same_v<T, float>) {
      Keep(value);  // Unconverted, because a conversion may flush denormals.
    } else if constexpr (std::is_floating_point_v<T>) {
      Keep(static_cast<double>(value));
    } else if constexpr (std::is_signed_v<T>) {
      Keep(static_cast<int64_t>(value));
    } else {
      Keep(static_cast<uint64_t>(value));
    }
  }

 private:
  friend struct internal::ComparisonParts;

  template <typename T>
  void Keep(T value) {
    type_ = internal::kElementTypeOf<T>;
    std::memcpy(&bits_, &value, sizeof(value));
  }

  CompareOp op_;
  ElementType type_ = ElementType::kInt64;
  uint64_t bits_ = 0;
};

}  // namespace pluck

#endif  // PLUCK_KERNELS_ARGUMENTS_COMPARISON_H_
