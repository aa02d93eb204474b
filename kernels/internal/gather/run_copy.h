// Carries out the plan of a copy: starts its tasks on the traversal that it
// names.

#ifndef PLUCK_KERNELS_INTERNAL_GATHER_RUN_COPY_H_
#define PLUCK_KERNELS_INTERNAL_GATHER_RUN_COPY_H_

#include "absl/status/status.h"
#include "pluck/dispatch/context.h"
#include "pluck/dispatch/tasks.h"
#include "pluck/kernels/internal/gather/copy_plan.h"
#include "pluck/kernels/internal/gather/copy_sinks.h"
#include "pluck/kernels/internal/layout/addressing.h"
#include "pluck/kernels/internal/picks/first_bad_index.h"
#include "pluck/kernels/internal/picks/picks.h"

namespace pluck::internal {

// The rows [first, last) of an output.
struct RowRange {
  int64_t first;
  int64_t last;
};

// Runs any traversal except kLookUp, which needs the indices themselves: see
// RunLookUp.
//
// An output may be copied in several ranges, each by its own plan. So a bad
// index is left in `first_bad`, where a later range may replace it by an
// earlier one.
absl::Status RunCopy(const Context& context, const CopyPlan& plan,
                     const Addressing& rows, const Picks& picks,
                     const CopyBuffers& buffers, RowRange range,
                     FirstBadIndex& first_bad);

// Cuts [first, last) as the plan says. Each task returns its first bad index.
template <typename Task>
void RunCopyTasks(const Context& context, const CopyPlan& plan, int64_t first,
                  int64_t last, FirstBadIndex& first_bad, const Task& task) {
  ForEachRange(context, plan.tasks, last - first, plan.grain,
               [&](int64_t begin, int64_t end) {
                 const StoreScope scope(GetCopyLoops(TargetOf(context)),
                                        plan.row.stores);
                 first_bad.Offer(task(first + begin, first + end));
               });
}

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_GATHER_RUN_COPY_H_
