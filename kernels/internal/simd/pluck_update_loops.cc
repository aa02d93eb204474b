// Updates rows by whole vectors, and finds each row's bucket in a partition.

#define PLUCK_SKIPPED_TARGETS PLUCK_BYTE_SHUFFLE_TARGETS
#include "pluck/dispatch/compiled_targets.h"

#include "pluck/kernels/internal/simd/update_loops.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/internal/simd/pluck_update_loops.cc"
#include "hwy/foreach_target.h"
#include "kernels/internal/simd/pluck_updates-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {
namespace {

void AssignByMemcpy(const RowPairs& update) {
  const RowPairs u = update;  // No store below can alias this.
  for (size_t i = 0; i < u.count; ++i) {
    std::memcpy(u.to + u.to_offsets[i], u.from + u.from_offsets[i],
                u.row_bytes);
  }
}

void Classify(const Stripes& given, const int64_t* offsets, size_t count,
              uint8_t* buckets, uint32_t* keys) {
  constexpr uint32_t kGoldenRatio = 0x9E3779B1;
  const Stripes stripes = given;  // No store below can alias this.
  const LineTag<uint64_t> d;
  const hn::Repartition<uint32_t, decltype(d)> d32;
  const hn::Rebind<uint8_t, decltype(d32)> d8;
  const auto* const from = reinterpret_cast<const uint64_t*>(offsets);
  const auto origin = hn::Set(d, static_cast<uint64_t>(stripes.key_origin));
  for (size_t i = 0; i < count; i += hn::Lanes(d32)) {
    const auto a = hn::Sub(hn::LoadU(d, from + i), origin);
    const auto b = hn::Sub(hn::LoadU(d, from + i + hn::Lanes(d)), origin);
    const auto shifted = [&](int bits) HWY_ATTR {
      return hn::OrderedTruncate2To(d32, hn::ShiftRightSame(a, bits),
                                    hn::ShiftRightSame(b, bits));
    };
    hn::StoreU(shifted(stripes.key_shift), d32, keys + i);
    const auto hashes = hn::ShiftRight<16>(
        hn::Mul(shifted(stripes.shift), hn::Set(d32, kGoldenRatio)));
    const auto scaled =
        hn::Mul(hashes, hn::Set(d32, static_cast<uint32_t>(stripes.buckets)));
    hn::StoreU(hn::TruncateTo(d8, hn::ShiftRight<16>(scaled)), d8, buckets + i);
  }
}

struct VectorLoops {
  template <class Op>
  static constexpr void Add(UpdateLoops& table, Combine combine, Lane lane) {
    auto& rows =
        table.update[static_cast<int>(combine)][static_cast<int>(lane)];
    // Vectors assign the same bytes whatever their lanes.
    using Assign = Operation<Combine::kAssign, uint8_t>;
    using Used = std::conditional_t<
        std::is_same_v<Op, Operation<Combine::kAssign, typename Op::Lane>>,
        Assign, Op>;
    rows[2] = UpdateRows<Used, UpdateLoop::kShortVectors>;
    rows[3] = UpdateRows<Used, UpdateLoop::kWholeVectors>;
    if (combine == Combine::kAssign) rows[4] = AssignByMemcpy;
  }
};

constexpr UpdateLoops MakeLoops() {
  UpdateLoops table = {{}, {}, Classify};
  AddIntegers<VectorLoops>(table);
  AddFloats<VectorLoops>(table);
  return table;
}

constexpr UpdateLoops kLoops = MakeLoops();

}  // namespace
}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pluck::internal {
PLUCK_DEFINE_GETTER(UpdateLoops)
}  // namespace pluck::internal
#endif
