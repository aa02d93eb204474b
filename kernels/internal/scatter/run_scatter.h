// Carries out the plan of a scatter, on Gather's traversals.

#ifndef PLUCK_KERNELS_INTERNAL_SCATTER_RUN_SCATTER_H_
#define PLUCK_KERNELS_INTERNAL_SCATTER_RUN_SCATTER_H_

#include "absl/status/status.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/internal/picks/first_bad_index.h"
#include "pluck/kernels/internal/scatter/direct_scatter.h"
#include "pluck/kernels/internal/scatter/row_updater.h"
#include "pluck/kernels/internal/scatter/update_extras.h"

namespace pluck::internal {

// For kRanges and kColumns. `extras` may be null. A task stops at a bad index,
// and leaves it in `first_bad`, so a caller that must change nothing checks the
// indices first. A plan that is `direct` needs the last argument.
void RunScatter(const Context& context, const ScatterPlan& plan,
                const Addressing& rows, const Picks& picks,
                const RowUpdater& updater, const UpdateExtras* extras,
                FirstBadIndex& first_bad,
                const DirectScatter* direct = nullptr);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SCATTER_RUN_SCATTER_H_
