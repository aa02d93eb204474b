// Copies rows of any size straight from their indices.

#define PLUCK_SKIPPED_TARGETS (PLUCK_BYTE_SHUFFLE_TARGETS | HWY_SSE4)
#include "pluck/dispatch/compiled_targets.h"

#include "pluck/kernels/internal/simd/lookup_loops.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/internal/simd/pluck_lookup_loops.cc"
#include "hwy/foreach_target.h"
#include "kernels/internal/simd/pluck_moves-inl.h"
#include "kernels/internal/simd/pluck_picks-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {
namespace {

struct AddLookups {
  template <class Move>
  constexpr void operator()(RowLoop loop, Move /*move*/) const {
    auto& loops = table.rows[static_cast<int>(loop)][streams];
    loops[0] = ForEachPick<uint32_t, Move>;
    loops[1] = ForEachPick<uint64_t, Move>;
  }

  LookupLoops& table;
  bool streams;
};

constexpr LookupLoops MakeLoops() {
  LookupLoops table = {};
  ForEachMove</*kToTable=*/false>(AddLookups{table, false});
  const AddLookups add = {table, true};
  add(RowLoop::k16, NarrowMove<16, 0, false, true>());
  add(RowLoop::k32, NarrowMove<32, 0, false, true>());
  add(RowLoop::k33To63, NarrowMove<32, 32, false, true>());
  add(RowLoop::k64, NarrowMove<64, 0, false, true>());
  add(RowLoop::k65To96, NarrowMove<64, 64, false, true>());
  add(RowLoop::k97To128, NarrowMove<64, 64, false, true>());
  add(RowLoop::kWide, WideMove<false, true>());
  return table;
}

constexpr LookupLoops kLoops = MakeLoops();

}  // namespace
}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pluck::internal {
PLUCK_DEFINE_GETTER(LookupLoops)
}  // namespace pluck::internal
#endif
