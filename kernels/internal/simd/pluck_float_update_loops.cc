// Updates floats and complex numbers one element at a time.

// AVX2 brings the instructions that convert float16.
#define PLUCK_SKIPPED_TARGETS (~HWY_AVX2)
#include "pluck/dispatch/compiled_targets.h"

#include "pluck/kernels/internal/simd/update_loops.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/internal/simd/pluck_float_update_loops.cc"
#include "hwy/foreach_target.h"
#include "kernels/internal/simd/pluck_updates-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {
namespace {

constexpr UpdateLoops MakeLoops() {
  UpdateLoops table = {};
  AddFloats<ElementLoops>(table);
  ElementLoops::Add<ComplexProduct<float>>(table, Combine::kMul,
                                           Lane::kComplex64);
  ElementLoops::Add<ComplexProduct<double>>(table, Combine::kMul,
                                            Lane::kComplex128);
  return table;
}

constexpr UpdateLoops kLoops = MakeLoops();

}  // namespace
}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pluck::internal {
PLUCK_DEFINE_NAMED_GETTER(UpdateLoops, GetFloatUpdateLoops)
}  // namespace pluck::internal
#endif
