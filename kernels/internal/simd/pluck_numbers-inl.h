// Loads and stores of short floats and packed codes, as vectors of wider lanes.
// Highway includes it once for each target.

#if defined(PLUCK_KERNELS_INTERNAL_SIMD_NUMBERS_INL_H_) == \
    defined(HWY_TARGET_TOGGLE)
#ifdef PLUCK_KERNELS_INTERNAL_SIMD_NUMBERS_INL_H_
#undef PLUCK_KERNELS_INTERNAL_SIMD_NUMBERS_INL_H_
#else
#define PLUCK_KERNELS_INTERNAL_SIMD_NUMBERS_INL_H_
#endif

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "kernels/internal/simd/pluck_arithmetic-inl.h"
#include "kernels/internal/simd/pluck_common-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {

// A size that every vector of this target has at least, for loops that must
// know their lanes when they are compiled.
inline constexpr size_t kVectorBytes =
    HWY_HAVE_SCALABLE ? 16 : HWY_MIN(HWY_MAX_BYTES, kLine);

inline constexpr size_t kFloatLanes = kVectorBytes / sizeof(float);

template <typename T>
HWY_INLINE T LoadScalar(const uint8_t* from) {
  T value;
  std::memcpy(&value, from, sizeof(T));
  return value;
}

// Elements of type T. Short floats are widened to the lanes of `d`.
template <typename T, class D>
HWY_INLINE hn::Vec<D> LoadWidened(D d, const uint8_t* from) {
  if constexpr (kIsShortFloat<T>) {
    return T::Widen(d, LoadBytes(hn::Rebind<uint16_t, D>(), from));
  } else {
    return LoadBytes(d, from);
  }
}

template <typename T, class D>
HWY_INLINE void StoreNarrowed(hn::Vec<D> v, D d, uint8_t* to) {
  if constexpr (kIsShortFloat<T>) {
    const hn::Rebind<uint16_t, D> d16;
    StoreBytes(T::Narrow(d16, v), d16, to);
  } else {
    StoreBytes(v, d, to);
  }
}

// One element of a float type T.
template <typename T>
HWY_INLINE float LoadFloat(const uint8_t* from) {
  return hn::GetLane(LoadWidened<T>(hn::CappedTag<float, 1>(), from));
}

// A code for each of the kLanes lanes of `d`, which are int32_t. Only a single
// code may start `shift` bits into its byte.
template <int kBits, size_t kLanes, class D>
HWY_INLINE hn::Vec<D> LoadCodes(D d, const uint8_t* from, int shift = 0) {
  const hn::RebindToUnsigned<D> du;
  constexpr uint32_t kMask = (1 << kBits) - 1;
  if constexpr (kLanes == 1) {
    return hn::Set(d, static_cast<int32_t>(*from >> shift & kMask));
  } else if constexpr (kBits == 8) {
    return hn::PromoteTo(d, hn::LoadU(hn::Rebind<uint8_t, D>(), from));
  } else {
    // Each lane gets a copy of the 32 bits that hold its code.
    constexpr size_t kBytes = HWY_MIN(kLanes * kBits / 8, 4);
    auto words = hn::Set(du, LoadScalar<hwy::UnsignedFromSize<kBytes>>(from));
    if constexpr (kLanes * kBits > 32) {
      words = hn::ConcatLowerLower(
          du, hn::Set(du, LoadScalar<uint32_t>(from + 4)), words);
    }
    alignas(kLine) static constexpr uint32_t kShifts[2][16] = {
        {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30},
        {0, 4, 8, 12, 16, 20, 24, 28, 0, 4, 8, 12, 16, 20, 24, 28}};
    return hn::BitCast(
        d, hn::And(hn::Shr(words, hn::Load(du, kShifts[kBits == 4])),
                   hn::Set(du, kMask)));
  }
}

// Prefetches only the start of a long row. The hardware prefetcher fetches the
// rest.
HWY_INLINE void PrefetchStart(uintptr_t row, int64_t bytes) {
  constexpr int64_t kMostBytes = 2048;
  bytes = HWY_MIN(bytes, kMostBytes);
  for (int64_t i = 0; i < bytes; i += kCacheLine) PrefetchAt(row + i);
  PrefetchAt(row + bytes - 1);
}

// A fused row (see QuantizedRows), from the byte at `start` on. Load gives the
// values of kLanes columns, the `first` of which starts a byte.
template <size_t kCodeBits, typename Scale>
struct FusedRow {
  using Total = float;
  using Weight = float;
  static constexpr size_t kBits = kCodeBits;
  static constexpr bool kHasScale = true;

  HWY_INLINE FusedRow(const uint8_t* start, int64_t scale_offset)
      : strip(start),
        scale(LoadFloat<Scale>(start + scale_offset)),
        bias(LoadFloat<Scale>(start + scale_offset + sizeof(LaneOf<Scale>))) {}

  template <size_t kLanes, class D>
  HWY_INLINE hn::Vec<D> Load(D d, size_t first) const {
    const auto codes = LoadCodes<kBits, kLanes>(hn::RebindToSigned<D>(),
                                                strip + first * kBits / 8);
    const auto value_of = [&](hn::Vec<D> code) HWY_ATTR {
      return hn::Add(hn::Mul(code, hn::Set(d, scale)), hn::Set(d, bias));
    };
    // One wide vector holds the value of every code, worked out once a row.
    if constexpr (kLanes >= 8 && kLanes >= size_t{1} << kBits) {
      return hn::TableLookupLanes(value_of(hn::Iota(d, 0)),
                                  hn::IndicesFromVec(d, codes));
    } else {
      return value_of(hn::ConvertTo(d, codes));
    }
  }

  const uint8_t* strip;
  const float scale;
  const float bias;
};

}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_NUMBERS_INL_H_
