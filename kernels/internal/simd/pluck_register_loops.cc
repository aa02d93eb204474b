// Looks up bytes in tables that fit in registers.

#define PLUCK_SKIPPED_TARGETS (HWY_AVX3_DL | HWY_NEON)
#include "pluck/dispatch/compiled_targets.h"

#include <algorithm>

#include "pluck/kernels/internal/simd/register_loops.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/internal/simd/pluck_register_loops.cc"
#include "hwy/foreach_target.h"
#include "kernels/internal/simd/pluck_common-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {
namespace {

using D8 = LineTag<uint8_t>;
using V8 = hn::Vec<D8>;

// table[index] for each byte. The low 4 bits of an index choose within each
// part, and each higher bit then chooses between two halves of the parts.
template <size_t kParts>
HWY_INLINE V8 LookUp(const uint8_t* table, V8 index) {
  const D8 d;
  if constexpr (kParts == 1) {
    return hn::TableLookupBytes(hn::LoadDup128(d, table),
                                hn::And(index, hn::Set(d, kPartBytes - 1)));
  } else {
    constexpr size_t kHalf = kParts / 2 * kPartBytes;
    return hn::IfThenElse(hn::TestBit(index, hn::Set(d, kHalf)),
                          LookUp<kParts / 2>(table + kHalf, index),
                          LookUp<kParts / 2>(table, index));
  }
}

template <size_t kRowBytes, size_t kParts>
size_t ByPlanes(const PlaneLookup& given) {
  const PlaneLookup l = given;  // No store below can alias these.
  constexpr size_t kPlane = kParts * kPartBytes;
  alignas(kLine) uint8_t planes[kRowBytes * kPlane];
  std::copy_n(l.planes, sizeof(planes), planes);
  const D8 d;
  const V8 last = hn::Set(d, l.last_row);
  size_t i = 0;
  for (; i + hn::Lanes(d) <= l.count; i += hn::Lanes(d)) {
    const V8 index = hn::LoadU(d, l.indices + i);
    if (HWY_UNLIKELY(!hn::AllTrue(d, hn::Eq(hn::Min(index, last), index))))
      break;
    const auto byte = [&](size_t b) HWY_ATTR {
      return LookUp<kParts>(planes + b * kPlane, index);
    };
    uint8_t* const out = l.out + i * kRowBytes;
    if constexpr (kRowBytes == 1) {
      hn::StoreU(byte(0), d, out);
    } else if constexpr (kRowBytes == 2) {
      hn::StoreInterleaved2(byte(0), byte(1), d, out);
    } else {
      hn::StoreInterleaved4(byte(0), byte(1), byte(2), byte(3), d, out);
    }
  }
  return i;
}

// The last vector of each table's output overlaps the one before.
template <size_t kParts>
void ByPattern(const PatternLookup& given) {
  const PatternLookup l = given;  // No store below can alias this.
  const D8 d;
  const size_t last = std::max(l.pattern_bytes, hn::Lanes(d)) - hn::Lanes(d);
  const V8 last_index = hn::LoadU(d, l.pattern + last);
  for (size_t t = 0; t < l.count; ++t) {
    // A copy, which the compiler keeps in registers as far as it can.
    alignas(kPartBytes) uint8_t table[kParts * kPartBytes];
    hwy::CopyBytes<sizeof(table)>(l.tables + t * l.table_stride, table);
    uint8_t* const out = l.out + static_cast<int64_t>(t) * l.out_stride;
    for (size_t i = 0; i < last; i += hn::Lanes(d)) {
      hn::StoreU(LookUp<kParts>(table, hn::LoadU(d, l.pattern + i)), d,
                 out + i);
    }
    hn::StoreU(LookUp<kParts>(table, last_index), d, out + last);
  }
}

// With one vector to a step, the patterns stay in registers.
template <size_t kWindows, bool kOneVector>
void ShuffleSlabs(const Shuffle& given, const uint8_t* HWY_RESTRICT in,
                  size_t steps, uint8_t* HWY_RESTRICT out) {
  const hn::CappedTag<uint8_t, Shuffle::kBytes> d;
  const size_t vectors = kOneVector ? 1 : given.vectors;
  const Shuffle shuffle = given;  // No store below can alias this.
  for (; steps != 0; --steps, in += shuffle.in_step, out += shuffle.out_step) {
    for (size_t v = 0; v < vectors; ++v) {
      auto bytes = hn::Zero(d);
      HWY_UNROLL(4)
      for (size_t w = 0; w < kWindows; ++w) {
        bytes = hn::Or(bytes, hn::TableLookupBytesOr0(
                                  hn::LoadU(d, in + shuffle.starts[v][w]),
                                  hn::Load(d, shuffle.patterns[v][w])));
      }
      hn::StoreU(bytes, d, out + v * Shuffle::kBytes);
    }
  }
}

constexpr RegisterLoops kLoops = {
    {{ByPlanes<1, 1>, ByPlanes<1, 2>, ByPlanes<1, 4>, ByPlanes<1, 8>,
      ByPlanes<1, 16>},
     {ByPlanes<2, 1>, ByPlanes<2, 2>, ByPlanes<2, 4>, ByPlanes<2, 8>},
     {ByPlanes<4, 1>, ByPlanes<4, 2>, ByPlanes<4, 4>}},
    {ByPattern<1>, ByPattern<2>, ByPattern<4>, ByPattern<8>, ByPattern<16>},
    {{ShuffleSlabs<1, false>, ShuffleSlabs<1, true>},
     {ShuffleSlabs<2, false>, ShuffleSlabs<2, true>},
     {ShuffleSlabs<3, false>, ShuffleSlabs<3, true>},
     {ShuffleSlabs<4, false>, ShuffleSlabs<4, true>}},
};

}  // namespace
}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pluck::internal {
PLUCK_DEFINE_GETTER(RegisterLoops)
}  // namespace pluck::internal
#endif
