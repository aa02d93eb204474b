// Updates rows by whole vectors, and finds the task that owns each row.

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

using D64 = LineTag<int64_t>;

void OwnersOf(const int64_t* offsets, size_t count, int shift, size_t owners,
              uint8_t* out) {
  constexpr uint32_t kGoldenRatio = 0x9E3779B1;
  const D64 d;
  const hn::Repartition<uint32_t, D64> d32;
  const hn::Rebind<uint8_t, D64> d8;
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto stripes = hn::ShiftRightSame(
        hn::BitCast(hn::RebindToUnsigned<D64>(), hn::LoadU(d, offsets + i)),
        shift);
    // The hash is the low half of each lane.
    const auto hashes = hn::BitCast(
        d32,
        hn::MulEven(hn::BitCast(d32, stripes), hn::Set(d32, kGoldenRatio)));
    const auto scaled =
        hn::MulEven(hashes, hn::Set(d32, static_cast<uint32_t>(owners)));
    hn::StoreU(hn::TruncateTo(d8, hn::ShiftRight<32>(scaled)), d8, out + i);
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
  UpdateLoops table = {{}, {}, OwnersOf};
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
