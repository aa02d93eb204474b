// Updates integers one element at a time.

// Single integers are updated in general registers, which are the same on every
// target.
#define PLUCK_SKIPPED_TARGETS PLUCK_ALL_TARGETS
#include "pluck/dispatch/compiled_targets.h"

#include "pluck/kernels/internal/simd/update_loops.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/internal/simd/pluck_integer_update_loops.cc"
#include "hwy/foreach_target.h"
#include "kernels/internal/simd/pluck_updates-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {
namespace {

constexpr UpdateLoops MakeLoops() {
  UpdateLoops table = {};
  AddIntegers<ElementLoops>(table);
  return table;
}

constexpr UpdateLoops kLoops = MakeLoops();

}  // namespace
}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pluck::internal {
PLUCK_DEFINE_NAMED_GETTER(UpdateLoops, GetIntegerUpdateLoops)
}  // namespace pluck::internal
#endif
