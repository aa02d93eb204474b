// Finds the best elements of up to 4 bytes.

// For masks of 16-bit lanes Highway would use PEXT, which is microcoded up to
// Zen 2.
#define HWY_DISABLE_PEXT_ON_AVX2

#define PLUCK_SKIPPED_TARGETS PLUCK_BYTE_SHUFFLE_TARGETS
#include "pluck/dispatch/compiled_targets.h"

#include "pluck/kernels/internal/simd/rank_loops.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/internal/simd/pluck_narrow_rank_loops.cc"
#include "hwy/foreach_target.h"
#include "kernels/internal/simd/pluck_ranks-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {
namespace {

constexpr auto kLoops = MakeRankLoops<int32_t, int8_t, int16_t, int32_t>();

}  // namespace
}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pluck::internal {
PLUCK_DEFINE_NAMED_GETTER(RankLoops<int32_t>, GetNarrowRankLoops)
}  // namespace pluck::internal
#endif
