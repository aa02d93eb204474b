// Copies rows straight from their indices, with no block of offsets.

#ifndef PLUCK_KERNELS_INTERNAL_GATHER_LOOK_UP_H_
#define PLUCK_KERNELS_INTERNAL_GATHER_LOOK_UP_H_

#include "pluck/kernels/internal/gather/run_copy.h"
#include "pluck/kernels/internal/picks/index_picks.h"

namespace pluck::internal {

// As RunCopy, for a plan whose traversal is kLookUp.
absl::Status RunLookUp(const Context& context, const CopyPlan& plan,
                       const Addressing& rows, const IndexPicks& picks,
                       const CopyBuffers& buffers, RowRange range,
                       FirstBadIndex& first_bad);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_GATHER_LOOK_UP_H_
