// Carries out a scatter whose plan is `direct`: each index is checked and its
// element updated in one step, with no block of offsets between them.

#ifndef PLUCK_KERNELS_INTERNAL_SCATTER_DIRECT_SCATTER_H_
#define PLUCK_KERNELS_INTERNAL_SCATTER_DIRECT_SCATTER_H_

#include "pluck/dispatch/context.h"
#include "pluck/kernels/internal/layout/addressing.h"
#include "pluck/kernels/internal/picks/first_bad_index.h"
#include "pluck/kernels/internal/picks/index_picks.h"
#include "pluck/kernels/internal/scatter/scatter_plan.h"
#include "pluck/kernels/internal/scatter/update_layout.h"

namespace pluck::internal {

// The updates before a bad index have been applied when it is found.
void RunDirectScatter(const Context& context, const ScatterPlan& plan,
                      const Addressing& rows, const IndexPicks& picks,
                      const UpdateLayout& updates, void* destination,
                      FirstBadIndex& first_bad);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SCATTER_DIRECT_SCATTER_H_
