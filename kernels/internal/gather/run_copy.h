// Carries out the plan of a copy: starts its tasks on the traversal that it
// names.

#ifndef PLUCK_KERNELS_INTERNAL_GATHER_RUN_COPY_H_
#define PLUCK_KERNELS_INTERNAL_GATHER_RUN_COPY_H_

#include "absl/status/status.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/internal/gather/copy_plan.h"
#include "pluck/kernels/internal/gather/copy_sinks.h"
#include "pluck/kernels/internal/layout/addressing.h"
#include "pluck/kernels/internal/masks/bitmap.h"
#include "pluck/kernels/internal/picks/first_bad_index.h"
#include "pluck/kernels/internal/picks/index_picks.h"

namespace pluck::internal {

// The rows [first, last) of an output.
struct RowRange {
  int64_t first;
  int64_t last;
};

// An output may be copied in several ranges, each by its own plan. So a bad
// index is left in `first_bad`, where a later range may replace it by an
// earlier one.
absl::Status RunCopy(const Context& context, const CopyPlan& plan,
                     const Addressing& rows, const IndexPicks& picks,
                     const CopyBuffers& buffers, RowRange range,
                     FirstBadIndex& first_bad);

absl::Status RunCopy(const Context& context, const CopyPlan& plan,
                     const MaskedRows& selection, const Bitmap& bitmap,
                     const CopyBuffers& buffers);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_GATHER_RUN_COPY_H_
