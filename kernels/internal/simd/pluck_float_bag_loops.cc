// Reduces bags of rows of floats.

#define PLUCK_SKIPPED_TARGETS (PLUCK_BYTE_SHUFFLE_TARGETS | HWY_SSE4)
#include "pluck/dispatch/compiled_targets.h"

#include "pluck/kernels/internal/simd/bag_loops.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/internal/simd/pluck_float_bag_loops.cc"
#include "hwy/foreach_target.h"
#include "kernels/internal/simd/pluck_bags-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {
namespace {

constexpr BagLoops MakeLoops() {
  BagLoops table = {};
  AddLoops<PlainRow<float>>(table, BagElement::kFloat32);
  AddLoops<PlainRow<Half>>(table, BagElement::kFloat16);
  AddLoops<PlainRow<Brain>>(table, BagElement::kBFloat16);
  AddLoops<PlainRow<double>>(table, BagElement::kFloat64);
  return table;
}

constexpr BagLoops kLoops = MakeLoops();

}  // namespace
}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pluck::internal {
PLUCK_DEFINE_NAMED_GETTER(BagLoops, GetFloatBagLoops)
}  // namespace pluck::internal
#endif
