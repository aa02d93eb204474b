// Turns elements into keys. Highway includes it once for each target.

#if defined(PLUCK_KERNELS_INTERNAL_SIMD_KEYS_INL_H_) == \
    defined(HWY_TARGET_TOGGLE)
#ifdef PLUCK_KERNELS_INTERNAL_SIMD_KEYS_INL_H_
#undef PLUCK_KERNELS_INTERNAL_SIMD_KEYS_INL_H_
#else
#define PLUCK_KERNELS_INTERNAL_SIMD_KEYS_INL_H_
#endif

#include "kernels/internal/simd/pluck_numbers-inl.h"
#include "pluck/kernels/internal/simd/keys.h"

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {

// The keys of a vector of elements, at the elements' own width.
template <KeyKind kKind, class D>
HWY_INLINE hn::Vec<D> KeysOf(const KeyRule& rule, D d, hn::Vec<D> bits) {
  using T = hn::TFromD<D>;
  const auto set = [d](int64_t value)
                       HWY_ATTR { return hn::Set(d, static_cast<T>(value)); };
  if constexpr (kKind == KeyKind::kFloat) {
    const auto size = hn::And(bits, set(hwy::LimitsMax<T>()));
    const auto minus = hn::And(hn::BroadcastSignBit(bits), set(rule.sign));
    return hn::IfThenElse(
        hn::Gt(size, set(rule.infinity)), set(rule.nan_key),
        hn::Xor(hn::Sub(hn::Xor(size, minus), minus), set(rule.flip)));
  } else if constexpr (kKind == KeyKind::kBool) {
    return hn::Xor(hn::IfThenZeroElse(hn::Eq(bits, set(0)), set(1)),
                   set(rule.flip));
  } else {
    return hn::Xor(kKind == KeyKind::kMagnitude ? hn::Abs(bits) : bits,
                   set(rule.flip));
  }
}

}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_KEYS_INL_H_
