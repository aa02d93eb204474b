// Checks indices and turns them into offsets.

#define PLUCK_SKIPPED_TARGETS PLUCK_BYTE_SHUFFLE_TARGETS
#include "pluck/dispatch/compiled_targets.h"

#include <algorithm>
#include <type_traits>

#include "pluck/kernels/internal/simd/index_loops.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/internal/simd/pluck_index_loops.cc"
#include "hwy/foreach_target.h"
#include "kernels/internal/simd/pluck_common-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {
namespace {

using D64 = LineTag<int64_t>;
using V64 = hn::Vec<D64>;

template <class V>
HWY_INLINE V64 Widen(V narrow) {
  if constexpr (sizeof(hn::TFromV<V>) == 8) {
    return hn::BitCast(D64(), narrow);
  } else if constexpr (hwy::IsSigned<hn::TFromV<V>>()) {
    return hn::PromoteTo(D64(), narrow);
  } else {
    return hn::BitCast(D64(),
                       hn::PromoteTo(hn::RebindToUnsigned<D64>(), narrow));
  }
}

// Sets the sign bit in `bad` for an index that the rule leaves outside the
// axis. The check and the offset come from one computed value, so they agree
// even if the memory that it came from is changing.
template <typename T, Outside kRule>
HWY_INLINE V64 Offsets(V64 index, const IndexedAxis& axis, V64& bad) {
  const D64 d;
  const hn::Repartition<int32_t, D64> d32;
  const V64 last = hn::Set(d, axis.size - 1);
  if constexpr (kRule == Outside::kClip) {
    // Not by IfNegativeThenElse, which GCC 12 miscompiles to a blend of bytes
    // on AVX2. A uint64 that reads as negative is beyond the end.
    const V64 negative = hn::BroadcastSignBit(index);
    index = hn::AndNot(negative, index);
    if constexpr (std::is_same_v<T, uint64_t>) {
      index = hn::Or(index, hn::And(negative, last));
    }
    index = hn::Min(index, last);
  } else {
    if constexpr (std::is_signed_v<T>) {
      index = hn::Add(
          index, hn::And(hn::BroadcastSignBit(index), hn::Set(d, axis.wrap)));
    }
    if constexpr (kRule == Outside::kWrap) {
      index = hn::Sub(index, hn::IfThenElseZero(hn::Gt(index, last),
                                                hn::Set(d, axis.size)));
    }
    bad = hn::Or3(bad, index, hn::Sub(last, index));
  }
  return hn::MulEven(hn::BitCast(d32, index),
                     hn::Set(d32, static_cast<int32_t>(axis.stride)));
}

template <typename T, size_t kDepth, Outside kRule>
HWY_INLINE V64 TupleOffsets(const T* from, const IndexedAxis* axes, V64& bad) {
  const hn::Rebind<T, D64> d;
  hn::Vec<decltype(d)> v0, v1, v2, v3;
  if constexpr (kDepth == 1) v0 = hn::LoadU(d, from);
  if constexpr (kDepth == 2) hn::LoadInterleaved2(d, from, v0, v1);
  if constexpr (kDepth == 3) hn::LoadInterleaved3(d, from, v0, v1, v2);
  if constexpr (kDepth == 4) hn::LoadInterleaved4(d, from, v0, v1, v2, v3);
  V64 sum = Offsets<T, kRule>(Widen(v0), axes[0], bad);
  if constexpr (kDepth > 1)
    sum = hn::Add(sum, Offsets<T, kRule>(Widen(v1), axes[1], bad));
  if constexpr (kDepth > 2)
    sum = hn::Add(sum, Offsets<T, kRule>(Widen(v2), axes[2], bad));
  if constexpr (kDepth > 3)
    sum = hn::Add(sum, Offsets<T, kRule>(Widen(v3), axes[3], bad));
  return sum;
}

template <typename T, size_t kDepth, Outside kRule = Outside::kStop>
size_t Resolve(const void* indices, size_t count, const IndexedAxis* given,
               int64_t* offsets, [[maybe_unused]] uint64_t* marks) {
  PLUCK_PRECONDITION(Address(indices) % sizeof(T) == 0);
  const D64 d;
  const size_t lanes = hn::Lanes(d);
  IndexedAxis axes[kDepth];  // A copy, which no store below can alias.
  std::copy_n(given, kDepth, axes);
  const auto* from = static_cast<const T*>(indices);
  const size_t whole = count - count % lanes;
  if constexpr (kRule == Outside::kMark) {
    for (size_t first = 0; first < whole; first += 64) {
      uint64_t word = 0;
      for (size_t i = first; i < std::min(whole, first + 64); i += lanes) {
        V64 bad = hn::Zero(d);
        const V64 offset = TupleOffsets<T, 1, kRule>(from + i, axes, bad);
        const auto outside = hn::IsNegative(bad);
        hn::StoreU(hn::IfThenZeroElse(outside, offset), d, offsets + i);
        word |= MaskBits(d, outside) << (i - first);
      }
      marks[first / 64] = word;
    }
    return whole;
  } else {
    V64 bad = hn::Zero(d);
    HWY_UNROLL(2)
    for (size_t i = 0; i < whole; i += lanes) {
      // The hardware prefetcher stops at the end of each page.
      constexpr size_t kLookahead = 4096;
      for (size_t j = 0; j < lanes * kDepth * sizeof(T); j += kLine)
        PrefetchAt(Address(from + i * kDepth) + j + kLookahead);
      hn::StoreU(TupleOffsets<T, kDepth, kRule>(from + i * kDepth, axes, bad),
                 d, offsets + i);
    }
    return hn::AllFalse(d, hn::IsNegative(bad)) ? whole : 0;
  }
}

// Finds the largest of the indices' 32-bit halves, which takes one instruction
// for each vector. The upper half of an index of 8 bytes must be 0.
template <typename T>
bool AreBelow(const void* indices, size_t count, uint64_t limit) {
  const LineTag<T> d;
  const hn::Repartition<uint32_t, decltype(d)> d32;
  const size_t lanes = hn::Lanes(d);
  const auto* const from = static_cast<const T*>(indices);
  if (count < lanes)
    return std::all_of(from, from + count, [&](T i) { return i < limit; });
  const auto load = [&](size_t i) HWY_ATTR {
    return hn::BitCast(d32, hn::LoadU(d, from + i));
  };
  // The first and last vectors overlap the aligned ones between them.
  auto even = load(0), odd = load(count - lanes);
  size_t i = lanes - Address(from) / sizeof(T) % lanes;
  for (; i + 4 * lanes <= count; i += 4 * lanes) {
    even = hn::Max(even, hn::Max(load(i), load(i + lanes)));
    odd = hn::Max(odd, hn::Max(load(i + 2 * lanes), load(i + 3 * lanes)));
  }
  for (; i + lanes <= count; i += lanes) even = hn::Max(even, load(i));
  const auto last = hn::BitCast(d32, hn::Set(d, static_cast<T>(limit - 1)));
  return hn::AllTrue(d32, hn::Eq(hn::Max(hn::Max(even, odd), last), last));
}

template <typename T>
bool AreMultiples(const void* numbers, size_t count, int64_t step) {
  const LineTag<T> d;
  const size_t lanes = hn::Lanes(d);
  const auto* const from = static_cast<const T*>(numbers);
  auto expected = hn::Mul(hn::Iota(d, 0), hn::Set(d, static_cast<T>(step)));
  size_t i = 0;
  for (; i + lanes <= count; i += lanes) {
    if (!hn::AllTrue(d, hn::Eq(hn::LoadU(d, from + i), expected))) return false;
    expected = hn::Add(expected, hn::Set(d, static_cast<T>(step * lanes)));
  }
  while (i < count && from[i] == i * step) ++i;
  return i == count;
}

template <typename T>
void Find(const void* indices, size_t count, int64_t value, uint64_t* words) {
  const LineTag<T> d;
  const auto* const from = static_cast<const T*>(indices);
  const auto wanted = static_cast<T>(value);
  for (size_t first = 0; first < count; first += 64) {
    const size_t end = std::min(count, first + 64);
    uint64_t word = 0;
    size_t i = first;
    for (; i + hn::Lanes(d) <= end; i += hn::Lanes(d)) {
      word |= MaskBits(d, hn::Eq(hn::LoadU(d, from + i), hn::Set(d, wanted)))
              << (i - first);
    }
    for (; i < end; ++i) word |= uint64_t{from[i] == wanted} << (i - first);
    words[first / 64] = word;
  }
}

void Add(int64_t base, const int64_t* more, size_t count, int64_t* offsets) {
  const D64 d;
  const size_t lanes = hn::Lanes(d);
  size_t i = 0;
  HWY_UNROLL(2)
  for (; i + lanes <= count; i += lanes) {
    const V64 sum = hn::Add(hn::LoadU(d, more + i), hn::LoadU(d, offsets + i));
    hn::StoreU(hn::Add(sum, hn::Set(d, base)), d, offsets + i);
  }
  for (; i < count; ++i) offsets[i] += base + more[i];
}

void AddAllPairs(const int64_t* outer, size_t outer_count, const int64_t* inner,
                 size_t inner_count, int64_t* sums) {
  const D64 d;
  for (size_t i = 0; i < outer_count; ++i, sums += inner_count) {
    const V64 base = hn::Set(d, outer[i]);
    for (size_t j = 0; j < inner_count; j += hn::Lanes(d)) {
      hn::StoreU(hn::Add(base, hn::LoadU(d, inner + j)), d, sums + j);
    }
  }
}

#define PLUCK_SINGLES(rule)                                    \
  {                                                            \
    {Resolve<uint8_t, 1, rule>, Resolve<uint16_t, 1, rule>,    \
     Resolve<uint32_t, 1, rule>, Resolve<uint64_t, 1, rule>},  \
    {                                                          \
      Resolve<int8_t, 1, rule>, Resolve<int16_t, 1, rule>,     \
          Resolve<int32_t, 1, rule>, Resolve<int64_t, 1, rule> \
    }                                                          \
  }

#define PLUCK_TUPLES(T) \
  { Resolve<T, 2>, Resolve<T, 3>, Resolve<T, 4> }

constexpr IndexLoops kLoops = {
    {PLUCK_SINGLES(Outside::kStop), PLUCK_SINGLES(Outside::kClip),
     PLUCK_SINGLES(Outside::kWrap), PLUCK_SINGLES(Outside::kMark)},
    {{PLUCK_TUPLES(uint8_t), PLUCK_TUPLES(uint16_t), PLUCK_TUPLES(uint32_t),
      PLUCK_TUPLES(uint64_t)},
     {PLUCK_TUPLES(int8_t), PLUCK_TUPLES(int16_t), PLUCK_TUPLES(int32_t),
      PLUCK_TUPLES(int64_t)}},
    {AreBelow<uint32_t>, AreBelow<uint64_t>},
    {AreMultiples<uint32_t>, AreMultiples<uint64_t>},
    {Find<uint8_t>, Find<uint16_t>, Find<uint32_t>, Find<uint64_t>},
    Add,
    AddAllPairs,
};

#undef PLUCK_SINGLES
#undef PLUCK_TUPLES

}  // namespace
}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pluck::internal {
PLUCK_DEFINE_GETTER(IndexLoops)
}  // namespace pluck::internal
#endif
