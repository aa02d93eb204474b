// Checks indices and turns them into offsets.

#include "pluck/dispatch/compiled_targets.h"

#include <algorithm>
#include <cstring>

#include "pluck/kernels/simd/loops.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/simd/pluck_index_loops.cc"
#include "hwy/foreach_target.h"
#include "kernels/simd/pluck_common-inl.h"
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

// Sets the sign bit in `bad` for an index that is out of range. The check and
// the offset come from one computed value, so they agree even if the memory
// that it came from is changing.
HWY_INLINE V64 Offsets(V64 index, const IndexedAxis& axis, V64& bad) {
  const D64 d;
  const hn::Repartition<int32_t, D64> d32;
  index = hn::Add(index,
                  hn::And(hn::BroadcastSignBit(index), hn::Set(d, axis.wrap)));
  bad = hn::Or3(bad, index, hn::Sub(hn::Set(d, axis.size - 1), index));
  return hn::MulEven(hn::BitCast(d32, index),
                     hn::Set(d32, static_cast<int32_t>(axis.stride)));
}

template <typename T, size_t kDepth>
HWY_INLINE V64 TupleOffsets(const T* from, const IndexedAxis* axes, V64& bad) {
  const hn::Rebind<T, D64> d;
  hn::Vec<decltype(d)> v0, v1, v2, v3;
  if constexpr (kDepth == 1) v0 = hn::LoadU(d, from);
  if constexpr (kDepth == 2) hn::LoadInterleaved2(d, from, v0, v1);
  if constexpr (kDepth == 3) hn::LoadInterleaved3(d, from, v0, v1, v2);
  if constexpr (kDepth == 4) hn::LoadInterleaved4(d, from, v0, v1, v2, v3);
  V64 sum = Offsets(Widen(v0), axes[0], bad);
  if constexpr (kDepth > 1)
    sum = hn::Add(sum, Offsets(Widen(v1), axes[1], bad));
  if constexpr (kDepth > 2)
    sum = hn::Add(sum, Offsets(Widen(v2), axes[2], bad));
  if constexpr (kDepth > 3)
    sum = hn::Add(sum, Offsets(Widen(v3), axes[3], bad));
  return sum;
}

template <typename T, size_t kDepth>
size_t Resolve(const void* indices, size_t count, const IndexedAxis* given,
               int64_t* offsets) {
  const D64 d;
  const size_t lanes = hn::Lanes(d);
  IndexedAxis axes[kDepth];  // A copy, which no store below can alias.
  std::copy_n(given, kDepth, axes);
  const auto* from = static_cast<const T*>(indices);
  const size_t whole = count - count % lanes;
  V64 bad = hn::Zero(d);
  HWY_UNROLL(2)
  for (size_t i = 0; i < whole; i += lanes) {
    hn::StoreU(TupleOffsets<T, kDepth>(from + i * kDepth, axes, bad), d,
               offsets + i);
  }
  return hn::AllFalse(d, hn::IsNegative(bad)) ? whole : 0;
}

void AddRamp(int64_t start, int64_t step, size_t count, int64_t* offsets) {
  const D64 d;
  const size_t lanes = hn::Lanes(d);
  V64 ramp = hn::MulAdd(hn::Iota(d, 0), hn::Set(d, step), hn::Set(d, start));
  const V64 stride = hn::Set(d, step * static_cast<int64_t>(lanes));
  size_t i = 0;
  for (; i + lanes <= count; i += lanes, ramp = hn::Add(ramp, stride)) {
    hn::StoreU(hn::Add(ramp, hn::LoadU(d, offsets + i)), d, offsets + i);
  }
  for (; i < count; ++i) {
    offsets[i] += start + static_cast<int64_t>(i) * step;
  }
}

constexpr IndexLoops kLoops = {
    {{Resolve<uint8_t, 1>, Resolve<uint16_t, 1>, Resolve<uint32_t, 1>,
      Resolve<uint64_t, 1>},
     {Resolve<int8_t, 1>, Resolve<int16_t, 1>, Resolve<int32_t, 1>,
      Resolve<int64_t, 1>}},
    {{Resolve<int32_t, 2>, Resolve<int32_t, 3>, Resolve<int32_t, 4>},
     {Resolve<int64_t, 2>, Resolve<int64_t, 3>, Resolve<int64_t, 4>}},
    AddRamp,
};

}  // namespace
}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pluck::internal {
PLUCK_DEFINE_GETTER(IndexLoops)
}  // namespace pluck::internal
#endif
