// Converts between float32 and the floats of 16 bits.

#define PLUCK_SKIPPED_TARGETS (PLUCK_BYTE_SHUFFLE_TARGETS | HWY_SSE4)
#include "pluck/dispatch/compiled_targets.h"

#include <type_traits>

#include "pluck/kernels/internal/simd/convert_loops.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/internal/simd/pluck_convert_loops.cc"
#include "hwy/foreach_target.h"
#include "kernels/internal/simd/pluck_moves-inl.h"
#include "kernels/internal/simd/pluck_numbers-inl.h"
#include "kernels/internal/simd/pluck_picks-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {
namespace {

constexpr size_t kMostLanes = 2 * kFloatLanes;

// Returns use(lanes), for the most lanes that `count` elements fill. They are a
// power of two, as a std::integral_constant.
template <size_t kLanes = kMostLanes, class Use>
HWY_INLINE auto WithLanes(size_t count, const Use& use) {
  if constexpr (kLanes > 1) {
    if (count < kLanes) return WithLanes<kLanes / 2>(count, use);
  }
  return use(std::integral_constant<size_t, kLanes>());
}

template <typename From, typename To>
struct Converter {
  static constexpr size_t kFromBytes = sizeof(LaneOf<From>);
  static constexpr size_t kToBytes = sizeof(LaneOf<To>);

  template <size_t kLanes>
  static HWY_INLINE void Vector(const uint8_t* from, size_t i, uint8_t* to) {
    const hn::CappedTag<float, HWY_MIN(kLanes, kFloatLanes)> d;
    if constexpr (kLanes <= kFloatLanes) {
      StoreNarrowed<To>(LoadWidened<From>(d, from + i * kFromBytes), d,
                        to + i * kToBytes);
    } else if constexpr (std::is_same_v<To, Brain>) {
      // One shuffle packs the upper halves of both vectors.
      const hn::Repartition<uint16_t, decltype(d)> d16;
      const auto rounded = [&](size_t at) HWY_ATTR {
        return hn::BitCast(d16, Brain::Rounded(d, LoadBytes(d, from + 4 * at)));
      };
      StoreBytes(hn::ConcatOdd(d16, rounded(i + kFloatLanes), rounded(i)), d16,
                 to + i * kToBytes);
    } else {
      Vector<kFloatLanes>(from, i, to);
      Vector<kFloatLanes>(from, i + kFloatLanes, to);
    }
  }

  // Converts kLanes or more elements. The last vector overlaps the one before.
  template <size_t kLanes>
  static HWY_INLINE void Row(const uint8_t* from, size_t count, uint8_t* to) {
    if constexpr (kLanes == kMostLanes) {
      for (size_t i = 0; i + kLanes < count; i += kLanes)
        Vector<kLanes>(from, i, to);
    } else if (kLanes != 1 && count != kLanes) {
      Vector<kLanes>(from, 0, to);
    }
    Vector<kLanes>(from, kLanes == 1 ? 0 : count - kLanes, to);
  }

  static void Convert(const uint8_t* from, size_t count, uint8_t* to) {
    if (count == 0) return;
    WithLanes(count, [&](auto lanes) HWY_ATTR { Row<lanes>(from, count, to); });
  }

  static HWY_FLATTEN void Pairs(const RowPairs& given) {
    const RowPairs p = given;  // No store below can alias this.
    const size_t count = p.row_bytes / kToBytes;
    WithLanes(count, [&](auto lanes) HWY_ATTR {
      for (size_t i = 0; i < p.count; ++i) {
        if (const size_t next = i + p.lookahead; next != i && next < p.count) {
          PrefetchStart(Address(p.from) + p.from_offsets[next],
                        count * kFromBytes);
          PrefetchStart(Address(p.to) + p.to_offsets[next], p.row_bytes);
        }
        Row<lanes>(p.from + p.from_offsets[i], count, p.to + p.to_offsets[i]);
      }
    });
  }
};

// The `Rows` of ForEachPick. Wide rows have at least kMostLanes elements.
template <typename From, typename To, bool kToTable, bool kIsWide>
struct ConvertingMove {
  static constexpr size_t kWidth =
      sizeof(LaneOf<std::conditional_t<kToTable, To, From>>);
  static constexpr size_t kBytes = 0;
  static constexpr size_t kUnroll = 1;
  static constexpr bool kTakesGaps = true;

  template <bool kPrefetch>
  static HWY_INLINE void Take(uint8_t* row, uint8_t* value, size_t bytes,
                              uintptr_t ahead) {
    const uint8_t* const from = kToTable ? value : row;
    uint8_t* const to = kToTable ? row : value;
    if constexpr (kIsWide) {
      if (kPrefetch) PrefetchStart(ahead, bytes);
      Converter<From, To>::template Row<kMostLanes>(from, bytes / kWidth, to);
    } else {
      if (kPrefetch) PrefetchAt(ahead);
      WithLanes<kFloatLanes>(bytes / kWidth, [&](auto lanes) HWY_ATTR {
        Converter<From, To>::template Row<lanes>(from, bytes / kWidth, to);
      });
    }
  }
};

// For one run of single elements whose values have no gaps. They are moved by
// way of a small buffer, so that whole vectors are converted.
template <typename Index, typename From, typename To, bool kToTable>
HWY_NOINLINE size_t ByStage(const PickRuns& picks, uint8_t* values) {
  using Loops = Converter<From, To>;
  constexpr size_t kWidth = kToTable ? Loops::kToBytes : Loops::kFromBytes;
  constexpr size_t kValueBytes = kToTable ? Loops::kFromBytes : Loops::kToBytes;
  constexpr size_t kStep = 512;
  alignas(kLine) uint8_t stage[kStep * kWidth];
  PickRuns part = picks;
  part.value_gap = 0;
  for (size_t done = 0; done < picks.count; done += kStep) {
    part.indices = static_cast<const Index*>(picks.indices) + done;
    part.count = HWY_MIN(kStep, picks.count - done);
    part.later = picks.later + picks.count - done - part.count;
    if (kToTable)
      Loops::Convert(values + done * kValueBytes, part.count, stage);
    const size_t moved =
        ForEachPick<Index, NarrowMove<kWidth, 0, kToTable>, kWidth>(
            part, kWidth, stage);
    if (!kToTable) Loops::Convert(stage, moved, values + done * kValueBytes);
    if (moved < part.count) return done + moved;
  }
  return picks.count;
}

// A PickLoop.
template <typename Index, typename From, typename To, bool kToTable>
size_t ConvertPicks(const PickRuns& picks, size_t row_bytes, uint8_t* values) {
  constexpr int64_t kWidth = ConvertingMove<From, To, kToTable, true>::kWidth;
  constexpr int64_t kValueBytes = kWidth == 2 ? 4 : 2;
  if (row_bytes == kWidth && picks.stride == kWidth && picks.runs == 1 &&
      kWidth + picks.value_gap == kValueBytes) {
    return ByStage<Index, From, To, kToTable>(picks, values);
  }
  return (
      row_bytes / kWidth >= kMostLanes
          ? ForEachPick<Index, ConvertingMove<From, To, kToTable, true>>
          : ForEachPick<Index,
                        ConvertingMove<From, To, kToTable, false>>)(picks,
                                                                    row_bytes,
                                                                    values);
}

template <typename To>
bool StaysFinite(const uint8_t* from, size_t count) {
  // The bits of infinity, and of the least float32 that rounds to it.
  constexpr int32_t kInfinity = 0x7F80'0000;
  constexpr int32_t kLeast =
      std::is_same_v<To, Half> ? 0x477F'F000 : 0x7F7F'8000;
  size_t i = 0;
  const auto check = [&](auto d) HWY_ATTR {
    // Negative in a lane that has held a size in [kLeast, kInfinity).
    auto found = hn::Zero(d);
    for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) {
      const auto size = hn::And(LoadBytes(d, from + i * sizeof(float)),
                                hn::Set(d, INT32_MAX));
      found = hn::OrAnd(found, hn::Sub(hn::Set(d, kLeast - 1), size),
                        hn::Sub(size, hn::Set(d, kInfinity)));
    }
    return hn::AllFalse(d, hn::IsNegative(found));
  };
  return check(LineTag<int32_t>()) && check(hn::CappedTag<int32_t, 1>());
}

template <typename From, typename To>
constexpr Conversion ConversionOf() {
  Conversion loops = {Converter<From, To>::Convert,
                      Converter<From, To>::Pairs,
                      {ConvertPicks<uint32_t, From, To, false>,
                       ConvertPicks<uint64_t, From, To, false>},
                      {ConvertPicks<uint32_t, From, To, true>,
                       ConvertPicks<uint64_t, From, To, true>},
                      nullptr};
  if constexpr (kIsShortFloat<To>) loops.stays_finite = StaysFinite<To>;
  return loops;
}

constexpr ConvertLoops kLoops = {
    {ConversionOf<float, Half>(), ConversionOf<float, Brain>()},
    {ConversionOf<Half, float>(), ConversionOf<Brain, float>()}};

}  // namespace
}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pluck::internal {
PLUCK_DEFINE_GETTER(ConvertLoops)
}  // namespace pluck::internal
#endif
