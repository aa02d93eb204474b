// Turns a bitmap into positions, coordinates or the values that it selects.

#include "pluck/dispatch/compiled_targets.h"

#include <algorithm>
#include <cstring>

#include "pluck/kernels/internal/simd/decode_loops.h"
#include "pluck/kernels/internal/simd/set_bits.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/internal/simd/pluck_decode_loops.cc"
#include "hwy/foreach_target.h"
#include "kernels/internal/simd/pluck_common-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {
namespace {

using D16 = LineTag<uint16_t>;

// A bit for each of up to 64 words that is not zero.
HWY_INLINE uint64_t NonZeroWords(const uint64_t* words, size_t count) {
  const LineTag<uint64_t> d;
  uint64_t occupied = 0;
  size_t i = 0;
  if (count == 64) {
    HWY_UNROLL(16)
    for (; i < 64; i += hn::Lanes(d)) {
      occupied |= MaskBits(d, hn::Eq(hn::LoadU(d, words + i), hn::Zero(d)))
                  << i;
    }
    return ~occupied;
  }
  for (; i < count; ++i) occupied |= uint64_t{words[i] != 0} << i;
  return occupied;
}

size_t FindOccupied(OccupiedWords& some) {
  PLUCK_PRECONDITION(some.count <= kMaxDecodedWords);
  size_t occupied = 0;
  for (size_t w = 0; w < some.count; w += 64) {
    some.occupied[w / 64] =
        NonZeroWords(some.words + w, std::min<size_t>(64, some.count - w));
    occupied += hwy::PopCount(some.occupied[w / 64]);
  }
  return occupied;
}

// The position of the lowest set bit, with no branch. The result for 0 is
// unspecified.
HWY_INLINE size_t LowestBit(uint64_t word) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2 && !defined(HWY_DISABLE_BMI2_FMA)
  return _tzcnt_u64(word);
#else
  return hwy::Num0BitsBelowLS1Bit_Nonzero64(word | uint64_t{1} << 63);
#endif
}

// Each decoder lists the bits of one word, plus `base`, and returns the end.

// Writes kUnroll positions whether or not they exist, which costs less than a
// branch that cannot be predicted.
template <size_t kUnroll>
struct ByTrailingZeros {
  static HWY_INLINE uint16_t* Decode(uint64_t word, size_t base,
                                     uint16_t* out) {
    uint16_t* const end = out + hwy::PopCount(word);
    do {
      HWY_UNROLL(8)
      for (size_t i = 0; i < kUnroll; ++i, word &= word - 1) {
        out[i] = static_cast<uint16_t>(base + LowestBit(word));
      }
      out += kUnroll;
    } while (HWY_UNLIKELY(word != 0));
    return end;
  }
};

struct ByTable {
  static HWY_INLINE uint16_t* Decode(const uint64_t& word, size_t base,
                                     uint16_t* out) {
    const hn::CappedTag<uint16_t, 8> d;
    auto bases = hn::Set(d, static_cast<uint16_t>(base));
    // Loading each byte takes fewer instructions than shifting it out of the
    // word.
    const auto* const bytes = reinterpret_cast<const uint8_t*>(&word);
    HWY_UNROLL(8)
    for (size_t i = 0; i < 8; ++i) {
      const uint64_t byte = bytes[i];
      hn::StoreU(hn::Add(bases, hn::Load(d, kSetBits.of_byte[byte])), d, out);
      out += hwy::PopCount(byte);
      bases = hn::Add(bases, hn::Set(d, 8));
    }
    return out;
  }
};

// Moves the lanes whose bits are set to the front.
template <class V>
HWY_INLINE V Keep(V v, uint64_t bits) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  // Highway's Compress zeroes the other lanes, which on AMD's Zen 4 and 5 has a
  // false dependency on the destination register. These intrinsics keep the
  // other lanes of `v` instead.
  constexpr size_t kLaneBytes = sizeof(V) == 64 ? sizeof(hn::TFromV<V>) : 0;
  if constexpr (kLaneBytes == 8)
    return V{_mm512_mask_compress_epi64(v.raw, bits, v.raw)};
  if constexpr (kLaneBytes == 4)
    return V{_mm512_mask_compress_epi32(v.raw, bits, v.raw)};
#if HWY_TARGET <= HWY_AVX3_DL
  if constexpr (kLaneBytes == 1)
    return V{_mm512_mask_compress_epi8(v.raw, bits, v.raw)};
  if constexpr (sizeof(V) == 16 && sizeof(hn::TFromV<V>) == 2)
    return V{_mm_mask_compress_epi16(v.raw, bits, v.raw)};
#endif
#endif
  return hn::CompressBits(v, reinterpret_cast<const uint8_t*>(&bits));
}

struct ByCompressLanes {
  static HWY_INLINE uint16_t* Decode(uint64_t word, size_t base,
                                     uint16_t* out) {
    const LineTag<uint32_t> d;
    const hn::Rebind<uint16_t, decltype(d)> narrow;
    auto positions = hn::Iota(d, static_cast<uint32_t>(base));
    HWY_UNROLL(4)
    for (size_t i = 0; i < 64; i += hn::Lanes(d)) {
      const uint64_t bits = LowBits(word >> i, hn::Lanes(d));
      hn::StoreU(hn::DemoteTo(narrow, Keep(positions, bits)), narrow, out);
      out += hwy::PopCount(bits);
      positions =
          hn::Add(positions, hn::Set(d, static_cast<uint32_t>(hn::Lanes(d))));
    }
    return out;
  }
};

constexpr Compression kCompression =
    !HWY_ARCH_X86 || HWY_TARGET > HWY_AVX3 ? Compression::kNone
    : HWY_TARGET == HWY_AVX3               ? Compression::kLanes
                                           : Compression::kBytes;

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL
// Only here does one instruction compress the 64 bytes of a word's positions.
template <bool kDense>
struct ByCompress {
  static HWY_INLINE uint16_t* Decode(uint64_t word, size_t base,
                                     uint16_t* out) {
    const D16 d;
    const auto kept = Keep(hn::Iota(LineTag<uint8_t>(), 0), word);
    const auto bases = hn::Set(d, static_cast<uint16_t>(base));
    const size_t hits = hwy::PopCount(word);
    hn::StoreU(hn::Add(bases, hn::PromoteLowerTo(d, kept)), d, out);
    if (kDense || HWY_UNLIKELY(hits > 32)) {
      hn::StoreU(hn::Add(bases, hn::PromoteUpperTo(d, kept)), d, out + 32);
    }
    return out + hits;
  }
};
#endif

template <class Method>
size_t Decode(const OccupiedWords& some, uint16_t* positions) {
  const uint64_t* const words = some.words;
  uint16_t* out = positions;
  for (size_t first = 0; first < some.count; first += 64) {
    for (uint64_t left = some.occupied[first / 64]; left != 0;
         left &= left - 1) {
      const size_t w = first + hwy::Num0BitsBelowLS1Bit_Nonzero64(left);
      out = Method::Decode(words[w], w * 64, out);
    }
  }
  return out - positions;
}

size_t DecodeAllSet(const OccupiedWords& some, uint16_t* positions) {
  const D16 d;
  const size_t hits = some.count * 64;
  for (size_t i = 0; i < hits; i += hn::Lanes(d)) {
    hn::StoreU(hn::Iota(d, static_cast<uint16_t>(i)), d, positions + i);
  }
  return hits;
}

size_t Seek(const uint64_t* words, int64_t& bits) {
  int64_t left = bits;
  for (size_t w = 0;; ++w) {
    const auto set = static_cast<int64_t>(hwy::PopCount(words[w]));
    if (left < set) {
      bits = left;
      return w;
    }
    left -= set;
  }
}

int64_t Count(const uint64_t* words, size_t count) {
  size_t bits = 0;
  HWY_UNROLL(4)
  for (size_t w = 0; w < count; ++w) bits += hwy::PopCount(words[w]);
  return static_cast<int64_t>(bits);
}

void Scale(const uint16_t* positions, size_t count, int64_t origin,
           int64_t stride, int64_t* offsets) {
  const LineTag<int64_t> d;
  const hn::Repartition<int32_t, decltype(d)> d32;
  const hn::Rebind<uint16_t, decltype(d)> narrow;
  size_t i = 0;
  // Not every target multiplies more than 32 bits.
  for (; stride == static_cast<int32_t>(stride) && i + hn::Lanes(d) <= count;
       i += hn::Lanes(d)) {
    const auto wide = hn::PromoteTo(hn::RebindToUnsigned<decltype(d)>(),
                                    hn::LoadU(narrow, positions + i));
    const auto product = hn::MulEven(
        hn::BitCast(d32, wide), hn::Set(d32, static_cast<int32_t>(stride)));
    hn::StoreU(hn::Add(product, hn::Set(d, origin)), d, offsets + i);
  }
  for (; i < count; ++i) offsets[i] = origin + positions[i] * stride;
}

// Multiplying by the rounded-up reciprocal is exact for 15-bit numerators.
void Divide(const uint16_t* in, size_t count, uint16_t add, uint16_t divisor,
            uint16_t* quotients, uint16_t* remainders) {
  PLUCK_PRECONDITION(divisor >= 2 && divisor < 1 << 15);
  const D16 d;
  const int shift =
      31 - static_cast<int>(hwy::Num0BitsAboveMS1Bit_Nonzero32(divisor - 1));
  const auto reciprocal = hn::Set(
      d, static_cast<uint16_t>(((1U << (16 + shift)) + divisor - 1) / divisor));
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto v = hn::Add(hn::LoadU(d, in + i), hn::Set(d, add));
    const auto quotient = hn::ShiftRightSame(hn::MulHigh(v, reciprocal), shift);
    hn::StoreU(quotient, d, quotients + i);
    hn::StoreU(hn::Sub(v, hn::Mul(quotient, hn::Set(d, divisor))), d,
               remainders + i);
  }
}

template <size_t kRank>
void Interleave(const uint16_t* const* rows, size_t /*rank*/, size_t count,
                uint16_t* out) {
  const D16 d;
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto row = [&](size_t r)
                         HWY_ATTR { return hn::LoadU(d, rows[r] + i); };
    if constexpr (kRank == 2) {
      hn::StoreInterleaved2(row(0), row(1), d, out + i * 2);
    } else if constexpr (kRank == 3) {
      hn::StoreInterleaved3(row(0), row(1), row(2), d, out + i * 3);
    } else {
      hn::StoreInterleaved4(row(0), row(1), row(2), row(3), d, out + i * 4);
    }
  }
}

void InterleaveAnyRank(const uint16_t* const* rows, size_t rank, size_t count,
                       uint16_t* out) {
  for (size_t r = 0; r < rank; ++r) {
    const uint16_t* const row = rows[r];
    HWY_UNROLL(4)
    for (size_t i = 0; i < count; ++i) out[i * rank + r] = row[i];
  }
}

// Writes whole aligned cache lines where it can. T is unsigned: an add may be
// negative, and sums wrap.
template <typename T, bool kPeriodic, bool kStream>
void Widen(const Widening& widening) {
  PLUCK_PRECONDITION(widening.period <= (kPeriodic ? kMaxWideningPeriod : 1));
  PLUCK_PRECONDITION(!kStream || Address(widening.out) % sizeof(T) == 0);
  const LineTag<T> d;
  const hn::Rebind<uint16_t, decltype(d)> narrow;
  constexpr size_t kPerLine = kLine / sizeof(T);
  const uint16_t* const in = widening.in;
  const size_t count = widening.count;
  const size_t period = kPeriodic ? widening.period : 1;
  uint8_t* const out = widening.out;

  // The addends are repeated past their period, so that a vector can be loaded
  // at any phase.
  T adds[kPeriodic ? kMaxWideningPeriod + kPerLine : 1];
  adds[0] = static_cast<T>(widening.adds[0]);
  for (size_t i = 1; kPeriodic && i < period + kPerLine; ++i) {
    adds[i] = i < period ? static_cast<T>(widening.adds[i]) : adds[i - period];
  }
  const auto constant = hn::Set(d, adds[0]);

  const auto write_line = [&](size_t i, size_t phase, bool stream) HWY_ATTR {
    HWY_UNROLL(4)
    for (size_t j = 0; j < kPerLine; j += hn::Lanes(d)) {
      const auto v =
          hn::Add(hn::PromoteTo(d, hn::LoadU(narrow, in + i + j)),
                  kPeriodic ? hn::LoadU(d, adds + phase + j) : constant);
      uint8_t* const to = out + (i + j) * sizeof(T);
      stream ? hn::Stream(v, d, reinterpret_cast<T*>(to))
             : StoreBytes(v, d, to);
    }
  };
  // Writes less than a cache line, one coordinate at a time.
  const auto write_each = [&](size_t begin, size_t end, size_t phase) HWY_ATTR {
    for (size_t i = begin; i < end; ++i) {
      const T value = in[i] + adds[kPeriodic ? phase + i - begin : 0];
      std::memcpy(out + i * sizeof(T), &value, sizeof(T));
    }
  };

  if (count < kPerLine) return write_each(0, count, 0);
  // With plain stores, the two ends overlap the aligned cache lines. With
  // streaming, the ends must not touch a streamed cache line.
  size_t i = BytesToLine(out) / sizeof(T);
  kStream ? write_each(0, i, 0) : write_line(0, 0, false);
  const size_t step = kPerLine % period;
  size_t phase = i % period;
  for (; i + kPerLine <= count; i += kPerLine) {
    write_line(i, phase, kStream);
    phase += step;
    phase -= phase >= period ? period : 0;
  }
  kStream ? write_each(i, count, phase)
          : write_line(count - kPerLine, (count - kPerLine) % period, false);
}

// Bytes are widened to 16-bit lanes, and 16-bit lanes are compressed 8 at a
// time. Only the newest targets compress narrower lanes or longer vectors in
// one instruction.
template <typename T>
uint8_t* Compress(const uint8_t* in, const uint64_t* words, size_t count,
                  size_t lookahead, uint8_t* out) {
  using D = hwy::If<sizeof(T) <= 2, hn::CappedTag<uint16_t, 8>, LineTag<T>>;
  const D d;
  const hn::Rebind<T, D> stored;
  for (size_t w = 0; w < count; ++w, in += 64 * sizeof(T)) {
    const uint64_t word = words[w];
    if (word == 0) continue;
    if (lookahead != 0) {
      HWY_UNROLL(8)
      for (size_t i = 0; i < 64 * sizeof(T); i += kLine)
        PrefetchAt(Address(in) + lookahead + i);
    }
    HWY_UNROLL(16)
    for (size_t i = 0; i < 64; i += hn::Lanes(d)) {
      const uint64_t bits = LowBits(word >> i, hn::Lanes(d));
      const auto v = LoadBytes(stored, in + i * sizeof(T));
      if constexpr (sizeof(T) == 1) {
        StoreBytes(hn::TruncateTo(stored, Keep(hn::PromoteTo(d, v), bits)),
                   stored, out);
      } else {
        StoreBytes(Keep(v, bits), d, out);
      }
      out += hwy::PopCount(bits) * sizeof(T);
    }
  }
  return out;
}

// Elements of 16 bytes are too wide to be lanes, and are copied one by one.
uint8_t* CompressWide(const uint8_t* in, const uint64_t* words, size_t count,
                      size_t /*lookahead*/, uint8_t* out) {
  constexpr size_t kBytes = 16;
  for (size_t w = 0; w < count; ++w, in += 64 * kBytes) {
    if (words[w] == ~uint64_t{0}) {
      std::memcpy(out, in, 64 * kBytes);
      out += 64 * kBytes;
      continue;
    }
    for (uint64_t word = words[w]; word != 0; word &= word - 1, out += kBytes) {
      std::memcpy(out, in + LowestBit(word) * kBytes, kBytes);
    }
  }
  return out;
}

constexpr DecodeLoops kLoops = {
    kCompression,
    Seek,
    Count,
    FindOccupied,
    {Decode<ByTrailingZeros<2>>, Decode<ByTrailingZeros<4>>,
     Decode<ByTrailingZeros<7>>, Decode<ByTable>, Decode<ByCompressLanes>,
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL
     Decode<ByCompress<false>>, Decode<ByCompress<true>>,
#else
     nullptr, nullptr,
#endif
     DecodeAllSet},
    Scale,
    Divide,
    {Interleave<2>, Interleave<3>, Interleave<4>, InterleaveAnyRank},
    {{{Widen<uint32_t, false, false>, Widen<uint32_t, false, true>},
      {Widen<uint32_t, true, false>, Widen<uint32_t, true, true>}},
     {{Widen<uint64_t, false, false>, Widen<uint64_t, false, true>},
      {Widen<uint64_t, true, false>, Widen<uint64_t, true, true>}}},
    {Compress<uint8_t>, Compress<uint16_t>, Compress<uint32_t>,
     Compress<uint64_t>, CompressWide},
};

}  // namespace
}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pluck::internal {
PLUCK_DEFINE_GETTER(DecodeLoops)
}  // namespace pluck::internal
#endif
