// What makes an element a hit, reduced to a loop and its integer constants.

#ifndef PLUCK_KERNELS_PLAN_HIT_TEST_H_
#define PLUCK_KERNELS_PLAN_HIT_TEST_H_

#include "absl/status/statusor.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/comparison.h"
#include "pluck/kernels/simd/loops.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

struct HitTest {
  ScanLoops::Scan loop = nullptr;  // Null for strings, which hit unless empty.
  BitTest bits;
};

// Checks `x`, and plans `comparison`, or if that is null the test for non-zero.
absl::StatusOr<HitTest> PlanHitTest(const Context& context, const char* name,
                                    const TensorView& x,
                                    const Comparison* comparison);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_PLAN_HIT_TEST_H_
