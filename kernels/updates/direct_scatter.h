// Carries out a scatter whose plan is `direct`: each index is checked and its
// element updated in one step, with no block of offsets between them.

#ifndef PLUCK_KERNELS_UPDATES_DIRECT_SCATTER_H_
#define PLUCK_KERNELS_UPDATES_DIRECT_SCATTER_H_

#include "pluck/dispatch/context.h"
#include "pluck/kernels/layout/addressing.h"
#include "pluck/kernels/rows/first_bad_index.h"
#include "pluck/kernels/rows/index_picks.h"
#include "pluck/kernels/updates/scatter_plan.h"
#include "pluck/kernels/updates/update_layout.h"

namespace pluck::internal {

// The updates before a bad index have been applied when it is found.
void RunDirectScatter(const Context& context, const ScatterPlan& plan,
                      const Addressing& rows, const IndexPicks& picks,
                      const UpdateLayout& updates, void* destination,
                      FirstBadIndex& first_bad);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_UPDATES_DIRECT_SCATTER_H_
