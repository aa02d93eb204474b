// Spreads values over the hits of a mask.

#include "pluck/dispatch/compiled_targets.h"

#include <cstring>

#include "pluck/kernels/internal/simd/expand_loops.h"
#include "pluck/kernels/internal/simd/set_bits.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/internal/simd/pluck_expand_loops.cc"
#include "hwy/foreach_target.h"
#include "kernels/internal/simd/pluck_common-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {
namespace {

template <typename T>
constexpr bool kExpandsNatively = HWY_ARCH_X86&& HWY_TARGET <=
                                  (sizeof(T) >= 4 ? HWY_AVX3 : HWY_AVX3_DL);

// Like MaskOfBits, but with fewer instructions for up to 8 lanes.
template <class D>
HWY_INLINE hn::Mask<D> MaskOf(D d, uint64_t bits) {
  using T = hn::TFromD<D>;
  if constexpr (hn::MaxLanes(D()) <= 8 && !kExpandsNatively<T>) {
    alignas(kLine) static constexpr T kBits[8] = {1, 2, 4, 8, 16, 32, 64, 128};
    return hn::TestBit(hn::Set(d, static_cast<T>(bits)), hn::Load(d, kBits));
  } else {
    return MaskOfBits(d, bits);
  }
}

// Moves the first lanes to those whose bits are set. Where Highway emulates
// this, GCC copies its table to the stack each time.
template <class D>
HWY_INLINE hn::Vec<D> Spread(D d, hn::Vec<D> v, uint64_t bits) {
  using T = hn::TFromD<D>;
  if constexpr (kExpandsNatively<T>) {
    return hn::Expand(v, MaskOf(d, bits));
  } else {
    const auto sources =
        hn::LoadU(hn::Rebind<uint8_t, D>(), kSetBits.before[bits]);
    if constexpr (sizeof(T) == 1) {
      return hn::TableLookupBytes(v, sources);
    } else if constexpr (sizeof(T) == 2) {
      return hn::TableLookupBytes(
          v, hn::MulAdd(hn::PromoteTo(d, sources), hn::Set(d, 0x0202),
                        hn::Set(d, 0x0100)));
    } else {
      return hn::TableLookupLanes(
          v, hn::IndicesFromVec(d, hn::PromoteTo(d, sources)));
    }
  }
}

// The widest vector that Spread can fill.
template <typename T, bool kRepeats>
using SpreadTag =
    hwy::If<kRepeats || kExpandsNatively<T>, LineTag<T>, hn::CappedTag<T, 8>>;

// The values for the lanes whose bits are set. Advances `values` past them.
template <bool kRepeats, class D>
HWY_INLINE hn::Vec<D> TakeValues(D d, uint64_t bits, hn::TFromD<D> repeated,
                                 const uint8_t*& values) {
  if constexpr (kRepeats) {
    return hn::Set(d, repeated);
  } else {
    const auto spread = Spread(d, LoadBytes(d, values), bits);
    values += hwy::PopCount(bits) * sizeof(repeated);
    return spread;
  }
}

// The hardware prefetcher stops at the end of each page.
template <typename T, bool kRepeats>
HWY_INLINE void PrefetchNextPage(const uint8_t* data, const uint8_t* values) {
  constexpr size_t kLookahead = 2048;
  for (size_t i = 0; i < 64 * sizeof(T); i += kLine) {
    PrefetchAt(Address(data) + kLookahead + i);
    if (!kRepeats) PrefetchAt(Address(values) + kLookahead + i);
  }
}

template <typename T, bool kRepeats>
const uint8_t* Blend(const uint8_t* data, const uint64_t* words, size_t count,
                     const uint8_t* values, uint8_t* out) {
  const SpreadTag<T, kRepeats> d;
  const size_t lanes = hn::Lanes(d);
  T value = 0;
  if (kRepeats) std::memcpy(&value, values, sizeof(T));
  for (size_t w = 0; w < count;
       ++w, data += 64 * sizeof(T), out += 64 * sizeof(T)) {
    const uint64_t word = words[w];
    if (word == 0) {
      std::memcpy(out, data, 64 * sizeof(T));
      continue;
    }
    PrefetchNextPage<T, kRepeats>(data, values);
    if (!kRepeats && word == ~uint64_t{0}) {
      std::memcpy(out, values, 64 * sizeof(T));
      values += 64 * sizeof(T);
      continue;
    }
    HWY_UNROLL(8)
    for (size_t i = 0; i < 64; i += lanes) {
      const uint64_t bits = LowBits(word >> i, lanes);
      StoreBytes(hn::IfThenElse(MaskOf(d, bits),
                                TakeValues<kRepeats>(d, bits, value, values),
                                LoadBytes(d, data + i * sizeof(T))),
                 d, out + i * sizeof(T));
    }
  }
  return values;
}

// Stores the hits of one word, and no other byte.
//
// Highway's BlendedStore may load a vector, blend it and store all of it, which
// would undo another thread's write to a neighbour. So the masked stores of
// AVX-512 and SVE are named here. Those of AVX2 lack narrow lanes, and on AMD's
// CPUs are no faster than a store for each hit.
#if (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3) || HWY_TARGET_IS_SVE

template <class D>
HWY_INLINE void StoreLanes(hn::Vec<D> v, uint64_t bits, D d, uint8_t* to) {
  using T = hn::TFromD<D>;
#if HWY_TARGET_IS_SVE
  svst1(hn::And(MaskOf(d, bits), hn::FirstN(d, hn::Lanes(d))),
        reinterpret_cast<T*>(to), v);
#else
  static_cast<void>(d);
  const __m512i lanes = hn::ResizeBitCast(hn::Full512<uint8_t>(), v).raw;
  if constexpr (sizeof(T) == 1) _mm512_mask_storeu_epi8(to, bits, lanes);
  if constexpr (sizeof(T) == 2) _mm512_mask_storeu_epi16(to, bits, lanes);
  if constexpr (sizeof(T) == 4) _mm512_mask_storeu_epi32(to, bits, lanes);
  if constexpr (sizeof(T) == 8) _mm512_mask_storeu_epi64(to, bits, lanes);
#endif
}

template <typename T, bool kRepeats>
HWY_INLINE void StoreHits(uint64_t word, T value, const uint8_t*& values,
                          uint8_t* out) {
  const SpreadTag<T, kRepeats> d;
  HWY_UNROLL(8)
  for (size_t i = 0; i < 64; i += hn::Lanes(d)) {
    const uint64_t bits = LowBits(word >> i, hn::Lanes(d));
    StoreLanes(TakeValues<kRepeats>(d, bits, value, values), bits, d,
               out + i * sizeof(T));
  }
}

#else

// Stores a run of consecutive hits by moves of kBytes, the last of which
// overlaps the one before.
template <size_t kBytes, bool kRepeats, typename T>
HWY_INLINE void StoreRun(size_t bytes, T value, const uint8_t* values,
                         uint8_t* out) {
  const hn::CappedTag<T, kBytes / sizeof(T)> d;
  const auto move = [&](size_t at) HWY_ATTR {
    StoreBytes(kRepeats ? hn::Set(d, value) : LoadBytes(d, values + at), d,
               out + at);
  };
  for (size_t at = 0; at + kBytes < bytes; at += kBytes) move(at);
  move(bytes - kBytes);
}

template <typename T, bool kRepeats>
HWY_INLINE void StoreHits(uint64_t word, T value, const uint8_t*& values,
                          uint8_t* out) {
  constexpr size_t kStep = kRepeats ? 0 : sizeof(T);
  const auto store_one = [&](size_t i) {
    std::memcpy(out + i * sizeof(T),
                kRepeats ? static_cast<const void*>(&value) : values,
                sizeof(T));
    values += kStep;
  };
  // A run costs a mispredicted branch, which takes as long as this many stores.
  constexpr size_t kStoresPerRun = 16;
  if (hwy::PopCount(word) <
      kStoresPerRun * hwy::PopCount(word & ~(word << 1))) {
    HWY_UNROLL(4)
    for (size_t hits = hwy::PopCount(word); hits != 0; --hits) {
      store_one(hwy::Num0BitsBelowLS1Bit_Nonzero64(word));
      word &= word - 1;
    }
    return;
  }
  while (word != 0) {
    const size_t first = hwy::Num0BitsBelowLS1Bit_Nonzero64(word);
    // Adding the lowest bit carries through the lowest run, and clears it.
    const uint64_t carried = word + (word & -word);
    const size_t end =
        carried == 0 ? 64 : hwy::Num0BitsBelowLS1Bit_Nonzero64(carried);
    word &= carried;
    const size_t bytes = (end - first) * sizeof(T);
    if (bytes >= 16) {
      StoreRun<16, kRepeats>(bytes, value, values, out + first * sizeof(T));
      values += (end - first) * kStep;
    } else {
      for (size_t i = first; i < end; ++i) store_one(i);
    }
  }
}

#endif

template <typename T, bool kRepeats>
const uint8_t* ExpandInPlace(const uint64_t* words, size_t count,
                             const uint8_t* values, uint8_t* out) {
  T value = 0;
  if (kRepeats) std::memcpy(&value, values, sizeof(T));
  for (size_t w = 0; w < count; ++w, out += 64 * sizeof(T)) {
    const uint64_t word = words[w];
    if (word == 0) continue;
    PrefetchNextPage<T, kRepeats>(out, values);
    if (!kRepeats && word == ~uint64_t{0}) {
      std::memcpy(out, values, 64 * sizeof(T));
      values += 64 * sizeof(T);
    } else {
      StoreHits<T, kRepeats>(word, value, values, out);
    }
  }
  return values;
}

constexpr ExpandLoops kLoops = {
    {{Blend<uint8_t, false>, Blend<uint8_t, true>},
     {Blend<uint16_t, false>, Blend<uint16_t, true>},
     {Blend<uint32_t, false>, Blend<uint32_t, true>},
     {Blend<uint64_t, false>, Blend<uint64_t, true>}},
    {{ExpandInPlace<uint8_t, false>, ExpandInPlace<uint8_t, true>},
     {ExpandInPlace<uint16_t, false>, ExpandInPlace<uint16_t, true>},
     {ExpandInPlace<uint32_t, false>, ExpandInPlace<uint32_t, true>},
     {ExpandInPlace<uint64_t, false>, ExpandInPlace<uint64_t, true>}}};

}  // namespace
}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pluck::internal {
PLUCK_DEFINE_GETTER(ExpandLoops)
}  // namespace pluck::internal
#endif
