// Arithmetic on vectors of each element type, with the same result on every
// target. Highway includes it once for each target.

#if defined(PLUCK_KERNELS_INTERNAL_SIMD_ARITHMETIC_INL_H_) == \
    defined(HWY_TARGET_TOGGLE)
#ifdef PLUCK_KERNELS_INTERNAL_SIMD_ARITHMETIC_INL_H_
#undef PLUCK_KERNELS_INTERNAL_SIMD_ARITHMETIC_INL_H_
#else
#define PLUCK_KERNELS_INTERNAL_SIMD_ARITHMETIC_INL_H_
#endif

#include <cstdint>
#include <type_traits>

#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// The floats that C++ lacks. Vectors hold their bits, as uint16_t.
struct Half {
  static constexpr uint16_t kInfinity = 0x7C00;

  template <class DF, class V>
  static HWY_INLINE hn::Vec<DF> Widen(DF df, V bits) {
    const auto wide =
        hn::PromoteTo(df, hn::BitCast(hn::Rebind<hwy::float16_t, DF>(), bits));
    if constexpr (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2) return wide;
    // Where Highway emulates the conversion, infinity and NaN come out as
    // finite numbers of magnitude 2^16 or more.
    const auto is_special = hn::Ge(hn::Abs(wide), hn::Set(df, 65536.0F));
    return hn::Or(wide, hn::IfThenElseZero(is_special, hn::Inf(df)));
  }

  template <class D, class V>
  static HWY_INLINE hn::Vec<D> Narrow(D d, V wide) {
    return hn::BitCast(d, hn::DemoteTo(hn::Rebind<hwy::float16_t, D>(), wide));
  }
};

struct Brain {
  static constexpr uint16_t kInfinity = 0x7F80;

  template <class DF, class V>
  static HWY_INLINE hn::Vec<DF> Widen(DF df, V bits) {
    return hn::BitCast(
        df, hn::ShiftLeft<16>(hn::PromoteTo(hn::RebindToUnsigned<DF>(), bits)));
  }

  // Each lane's upper half is the result, rounded to nearest with ties to even.
  // The hardware's conversion is avoided because it flushes denormals.
  template <class DF>
  static HWY_INLINE auto Rounded(DF /*df*/, hn::Vec<DF> wide) {
    const hn::RebindToUnsigned<DF> du;
    const auto bits = hn::BitCast(du, wide);
    const auto odd = hn::And(hn::ShiftRight<16>(bits), hn::Set(du, 1));
    return hn::IfThenElse(hn::RebindMask(du, hn::IsNaN(wide)),
                          hn::Set(du, 0x7FC0'0000),
                          hn::Add(hn::Add(bits, odd), hn::Set(du, 0x7FFF)));
  }

  template <class D, class V>
  static HWY_INLINE hn::Vec<D> Narrow(D d, V wide) {
    const auto rounded = Rounded(hn::Rebind<float, D>(), wide);
    return hn::DemoteTo(
        d, hn::BitCast(hn::Rebind<int32_t, D>(), hn::ShiftRight<16>(rounded)));
  }
};

template <typename T>
inline constexpr bool kIsShortFloat =
    std::is_same_v<T, Half> || std::is_same_v<T, Brain>;

// The lanes that hold elements of type T.
template <typename T>
using LaneOf =
    std::conditional_t<kIsShortFloat<T>, uint16_t,
                       std::conditional_t<std::is_same_v<T, bool>, uint8_t, T>>;

// The larger or the smaller of two elements of type T. For floats, -0 is below
// 0, and the first NaN wins. Floats are compared as integers, because the
// targets' own instructions differ on signed zeros and on NaN.
template <typename T, bool kLarger, class D>
HWY_INLINE hn::Vec<D> Extreme(D d, hn::Vec<D> a, hn::Vec<D> b) {
  if constexpr (std::is_integral_v<T>) {
    const auto extreme = kLarger ? hn::Max(a, b) : hn::Min(a, b);
    if constexpr (std::is_same_v<T, bool>)
      return hn::Min(extreme, hn::Set(d, 1));
    return extreme;
  } else {
    const hn::RebindToSigned<D> di;
    using Bits = hn::TFromD<decltype(di)>;
    Bits infinity = 0;
    if constexpr (kIsShortFloat<T>) {
      infinity = T::kInfinity;
    } else {
      infinity = hwy::ExponentMask<T>();
    }
    const auto all_but_sign = hn::Set(di, hwy::LimitsMax<Bits>());
    // The element with the higher key wins. The key rises with the value if
    // kLarger, and otherwise falls. NaN has the highest key.
    const auto key = [&](hn::Vec<D> v) HWY_ATTR {
      const auto bits = hn::BitCast(di, v);
      const auto size = hn::And(bits, all_but_sign);
      const auto rising = hn::Xor(size, hn::BroadcastSignBit(bits));
      return hn::IfThenElse(hn::Gt(size, hn::Set(di, infinity)), all_but_sign,
                            kLarger ? rising : hn::Not(rising));
    };
    return hn::IfThenElse(hn::RebindMask(d, hn::Gt(key(b), key(a))), b, a);
  }
}

}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_ARITHMETIC_INL_H_
