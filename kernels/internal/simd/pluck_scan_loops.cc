// Tests elements, and writes a bit for each.

// For masks of 16-bit lanes Highway would use PEXT, which is microcoded up to
// Zen 2.
#define HWY_DISABLE_PEXT_ON_AVX2

#define PLUCK_SKIPPED_TARGETS PLUCK_BYTE_SHUFFLE_TARGETS
#include "pluck/dispatch/compiled_targets.h"

#include "pluck/kernels/internal/simd/scan_loops.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/internal/simd/pluck_scan_loops.cc"
#include "hwy/foreach_target.h"
#include "kernels/internal/simd/pluck_common-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {
namespace {

// `misses(from)` is the mask of the lanes at `from` that fail the test. An
// element takes kBits of the input and one lane of D.
template <size_t kBits, class D, class Misses>
HWY_INLINE int64_t ScanWords(D d, const uint8_t* in, size_t words,
                             const BitTest& test, size_t lookahead,
                             uint64_t* out, const Misses& misses) {
  const uint64_t flip = test.invert ? 0 : ~uint64_t{0};
  int64_t hits = 0;
  const auto scan_word = [&](size_t w) HWY_ATTR __attribute__((always_inline)) {
    uint64_t word = 0;
    HWY_UNROLL(16)
    for (size_t i = 0; i < 64; i += hn::Lanes(d)) {
      word |= MaskBits(d, misses(in + i * kBits / 8)) << i;
    }
    word ^= flip;
    out[w] = word;
    hits += static_cast<int64_t>(hwy::PopCount(word));
    in += 8 * kBits;
  };
  // For narrow elements each step scans several words, which share the loop's
  // overhead.
  constexpr size_t kStep = kBits <= 8 ? 4 : 1;
  size_t w = 0;
  for (; w + kStep <= words; w += kStep) {
    if (lookahead != 0) {
      HWY_UNROLL(16)
      for (size_t i = 0; i < kStep * 8 * kBits; i += kLine)
        PrefetchAt(Address(in) + lookahead + i);
    }
    HWY_UNROLL(4)
    for (size_t i = 0; i < kStep; ++i) scan_word(w + i);
  }
  for (; kStep > 1 && w < words; ++w) scan_word(w);
  return hits;
}

template <typename T, bool kAnyBit = false>
int64_t ScanMask(const uint8_t* in, size_t words, const BitTest& test,
                 size_t lookahead, uint64_t* out) {
  const LineTag<T> d;
  const auto mask = hn::Set(d, static_cast<T>(test.mask));
  return ScanWords<sizeof(T) * 8>(
      d, in, words, test, lookahead, out, [&](const uint8_t* from) HWY_ATTR {
        const auto v = LoadBytes(d, from);
        return hn::Eq(kAnyBit ? v : hn::And(v, mask), hn::Zero(d));
      });
}

// The mask applies to each half of an element.
int64_t ScanMask128(const uint8_t* in, size_t words, const BitTest& test,
                    size_t lookahead, uint64_t* out) {
  const LineTag<uint64_t> d;
  const auto mask = hn::Set(d, test.mask);
  return ScanWords<128>(
      d, in, words, test, lookahead, out, [&](const uint8_t* from) HWY_ATTR {
        const auto low = LoadBytes(d, from);
        const auto high = LoadBytes(d, from + hn::Lanes(d) * 8);
        const auto either =
            hn::Or(hn::ConcatEven(d, high, low), hn::ConcatOdd(d, high, low));
        return hn::Eq(hn::And(either, mask), hn::Zero(d));
      });
}

// Each input byte is spread over a lane of Wide, an element to a byte.
template <size_t kBits, typename Wide>
int64_t ScanPacked(const uint8_t* in, size_t words, const BitTest& test,
                   size_t lookahead, uint64_t* out) {
  const LineTag<uint8_t> d;
  const hn::Repartition<Wide, decltype(d)> wide;
  const hn::Rebind<uint8_t, decltype(wide)> packed;
  const auto mask = hn::Set(d, static_cast<uint8_t>(test.mask));
  return ScanWords<kBits>(
      d, in, words, test, lookahead, out, [&](const uint8_t* from) HWY_ATTR {
        auto v = hn::PromoteTo(wide, hn::LoadU(packed, from));
        if constexpr (kBits == 2) v = hn::Or(v, hn::ShiftLeft<12>(v));
        v = hn::Or(v, hn::ShiftLeft<8 - kBits>(v));
        return hn::Eq(hn::And(hn::BitCast(d, v), mask), hn::Zero(d));
      });
}

// T is signed, because not every target compares unsigned lanes. Adding the
// sign bit to both sides turns the unsigned test into a signed one.
template <typename T, bool kFlips = true, bool kExcept0x80 = false>
int64_t ScanRange(const uint8_t* in, size_t words, const BitTest& test,
                  size_t lookahead, uint64_t* out) {
  const LineTag<T> d;
  constexpr uint64_t kSign = uint64_t{1} << (sizeof(T) * 8 - 1);
  const auto flip = hn::Set(d, static_cast<T>(test.flip));
  const auto bias = hn::Set(d, static_cast<T>(kSign - test.least));
  const auto limit = hn::Set(d, static_cast<T>(kSign + test.span));
  const auto hole = hn::Set(d, static_cast<T>(kSign));
  return ScanWords<sizeof(T) * 8>(
      d, in, words, test, lookahead, out, [&](const uint8_t* from) HWY_ATTR {
        const auto v = LoadBytes(d, from);
        const auto key =
            kFlips ? hn::Xor(v, hn::And(hn::BroadcastSignBit(v), flip)) : v;
        const auto outside = hn::Gt(hn::Add(key, bias), limit);
        if (kExcept0x80) {
          // As vectors: GCC 12 miscompiles the Or of two masks on SVE_256.
          return hn::MaskFromVec(hn::Or(hn::VecFromMask(d, outside),
                                        hn::VecFromMask(d, hn::Eq(v, hole))));
        }
        return outside;
      });
}

constexpr ScanLoops kLoops = {
    {ScanPacked<2, uint32_t>,
     ScanPacked<4, uint16_t>,
     ScanMask<uint8_t>,
     ScanMask<uint16_t>,
     ScanMask<uint32_t>,
     ScanMask<uint64_t>,
     ScanMask128,
     ScanMask<uint8_t, true>,
     ScanMask<uint16_t, true>,
     ScanMask<uint32_t, true>,
     ScanMask<uint64_t, true>,
     ScanRange<int8_t>,
     ScanRange<int16_t>,
     ScanRange<int32_t>,
     ScanRange<int64_t>,
     ScanRange<int8_t, false>,
     ScanRange<int16_t, false>,
     ScanRange<int32_t, false>,
     ScanRange<int64_t, false>,
     ScanRange<int8_t, true, true>},
};

}  // namespace
}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pluck::internal {
PLUCK_DEFINE_GETTER(ScanLoops)
}  // namespace pluck::internal
#endif
