// Sums bags of fused rows, which it dequantises in registers.

#define PLUCK_SKIPPED_TARGETS (PLUCK_BYTE_SHUFFLE_TARGETS | HWY_SSE4)
#include "pluck/dispatch/compiled_targets.h"

#include "pluck/kernels/internal/simd/bag_loops.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/internal/simd/pluck_fused_bag_loops.cc"
#include "hwy/foreach_target.h"
#include "kernels/internal/simd/pluck_bags-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {
namespace {

constexpr BagLoops MakeLoops() {
  BagLoops table = {};
  AddLoops<FusedRow<8, float>>(table, BagElement::kFused8Bits);
  AddLoops<FusedRow<8, Half>>(table, BagElement::kFused8BitsHalfScale);
  AddLoops<FusedRow<4, Half>>(table, BagElement::kFused4Bits);
  AddLoops<FusedRow<2, Half>>(table, BagElement::kFused2Bits);
  return table;
}

constexpr BagLoops kLoops = MakeLoops();

}  // namespace
}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pluck::internal {
PLUCK_DEFINE_NAMED_GETTER(BagLoops, GetFusedBagLoops)
}  // namespace pluck::internal
#endif
