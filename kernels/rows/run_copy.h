// Carries out the plan of a copy: starts its tasks on the traversal that it
// names, and turns what went wrong into an error.

#ifndef PLUCK_KERNELS_ROWS_RUN_COPY_H_
#define PLUCK_KERNELS_ROWS_RUN_COPY_H_

#include "absl/status/status.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/layout/addressing.h"
#include "pluck/kernels/masks/bitmap.h"
#include "pluck/kernels/rows/copy_plan.h"
#include "pluck/kernels/rows/copy_sinks.h"
#include "pluck/kernels/rows/index_picks.h"

namespace pluck::internal {

absl::Status RunCopy(const Context& context, const CopyPlan& plan,
                     const Addressing& rows, const IndexPicks& picks,
                     const CopyBuffers& buffers);

absl::Status RunCopy(const Context& context, const CopyPlan& plan,
                     const MaskedRows& selection, const Bitmap& bitmap,
                     const CopyBuffers& buffers);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_ROWS_RUN_COPY_H_
