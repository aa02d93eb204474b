// Converts between float32 and the floats of 16 bits.

#define PLUCK_SKIPPED_TARGETS (PLUCK_BYTE_SHUFFLE_TARGETS | HWY_SSE4)
#include "pluck/dispatch/compiled_targets.h"

#include <type_traits>

#include "pluck/kernels/internal/simd/convert_loops.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/internal/simd/pluck_convert_loops.cc"
#include "hwy/foreach_target.h"
#include "kernels/internal/simd/pluck_numbers-inl.h"
#include "kernels/internal/simd/pluck_picks-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {
namespace {

template <typename From, typename To>
struct Converter {
  static constexpr size_t kFromBytes = sizeof(LaneOf<From>);
  static constexpr size_t kToBytes = sizeof(LaneOf<To>);

  template <size_t kLanes>
  static HWY_INLINE void Vector(const uint8_t* from, size_t i, uint8_t* to) {
    const hn::CappedTag<float, kLanes> d;
    StoreNarrowed<To>(LoadWidened<From>(d, from + i * kFromBytes), d,
                      to + i * kToBytes);
  }

  // Converts 1 or more elements by the widest vectors that fit. The last
  // vector overlaps the one before. Calls prefetch(i) for some elements i, at
  // least one in each cache line of float32.
  template <size_t kLanes = kFloatLanes, class Prefetch>
  static HWY_INLINE void Row(const uint8_t* from, size_t count, uint8_t* to,
                             const Prefetch& prefetch) {
    if constexpr (kLanes > 1) {
      if (count < kLanes) return Row<kLanes / 2>(from, count, to, prefetch);
      size_t i = 0;
      if constexpr (kLanes == kFloatLanes) {
        constexpr size_t kStep = kLine / sizeof(float);
        for (; i + kStep < count; i += kStep) {
          prefetch(i);
          HWY_UNROLL(4)
          for (size_t j = 0; j < kStep; j += kLanes)
            Vector<kLanes>(from, i + j, to);
        }
      }
      prefetch(i);
      for (; i + kLanes < count; i += kLanes) Vector<kLanes>(from, i, to);
    }
    prefetch(count - 1);
    Vector<kLanes>(from, count - kLanes, to);
  }

  static void Convert(const uint8_t* from, size_t count, uint8_t* to) {
    if (count != 0) Row(from, count, to, [](size_t) {});
  }

  static HWY_FLATTEN void Pairs(const RowPairs& given) {
    const RowPairs p = given;  // No store below can alias this.
    const size_t count = p.row_bytes / kToBytes;
    size_t i = 0;
    for (; p.lookahead != 0 && i + p.lookahead < p.count; ++i) {
      const uintptr_t from = Address(p.from) + p.from_offsets[i + p.lookahead];
      const uintptr_t to = Address(p.to) + p.to_offsets[i + p.lookahead];
      Row(p.from + p.from_offsets[i], count, p.to + p.to_offsets[i],
          [&](size_t at) HWY_ATTR {
            PrefetchAt(from + at * kFromBytes);
            PrefetchAt(to + at * kToBytes);
          });
    }
    for (; i < p.count; ++i) {
      Row(p.from + p.from_offsets[i], count, p.to + p.to_offsets[i],
          [](size_t) {});
    }
  }
};

// The `Rows` of ForEachPick.
template <typename From, typename To, bool kToTable>
struct ConvertingMove {
  static constexpr size_t kBytes = 0;
  static constexpr size_t kUnroll = 1;
  static constexpr bool kTakesGaps = true;

  template <bool kPrefetch>
  static HWY_INLINE void Take(uint8_t* row, uint8_t* value, size_t bytes,
                              uintptr_t ahead) {
    constexpr size_t kWidth =
        sizeof(LaneOf<std::conditional_t<kToTable, To, From>>);
    Converter<From, To>::Row(kToTable ? value : row, bytes / kWidth,
                             kToTable ? row : value, [&](size_t at) HWY_ATTR {
                               if (kPrefetch) PrefetchAt(ahead + at * kWidth);
                             });
  }
};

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
  using Out = ConvertingMove<From, To, false>;
  using In = ConvertingMove<From, To, true>;
  Conversion loops = {Converter<From, To>::Convert,
                      Converter<From, To>::Pairs,
                      {ForEachPick<uint32_t, Out>, ForEachPick<uint64_t, Out>},
                      {ForEachPick<uint32_t, In>, ForEachPick<uint64_t, In>},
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
