// A test of each element: against a number, against a range, or for NaN.
//
//   const Comparison positive = {CompareOp::kGreater, 0};
//   const Comparison adult = Comparison::Between(18, 65);

#ifndef PLUCK_KERNELS_COMPARISON_H_
#define PLUCK_KERNELS_COMPARISON_H_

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
  Comparison(CompareOp op, T value) : op_(op), value_(value) {}

  // `low <= element && element <= high`.
  template <typename Low, typename High>
  static Comparison Between(Low low, High high) {
    Comparison test(CompareOp::kGreaterEqual, low);
    test.kind_ = Kind::kBetween;
    test.high_ = Number(high);
    return test;
  }

  // Passes only NaN, so no integer is a hit.
  static Comparison IsNaN() {
    Comparison test(CompareOp::kNotEqual, 0);
    test.kind_ = Kind::kIsNaN;
    return test;
  }

 private:
  friend struct internal::ComparisonParts;

  enum class Kind : uint8_t { kOp, kBetween, kIsNaN };

  struct Number {
    template <typename T>
    explicit Number(T value) {
      static_assert(std::is_arithmetic_v<T>);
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

    template <typename T>
    void Keep(T value) {
      type = internal::kElementTypeOf<T>;
      std::memcpy(&bits, &value, sizeof(value));
    }

    ElementType type = ElementType::kInt64;
    uint64_t bits = 0;
  };

  CompareOp op_;
  Kind kind_ = Kind::kOp;
  Number value_;
  Number high_ = Number(0);
};

}  // namespace pluck

#endif  // PLUCK_KERNELS_COMPARISON_H_
