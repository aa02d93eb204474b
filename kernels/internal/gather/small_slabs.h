// Picks rows from many small contiguous slabs, by moving bytes within
// registers.

#ifndef PLUCK_KERNELS_INTERNAL_GATHER_SMALL_SLABS_H_
#define PLUCK_KERNELS_INTERNAL_GATHER_SMALL_SLABS_H_

#include <cstdint>
#include <optional>

#include "pluck/kernels/internal/gather/copy_plan.h"
#include "pluck/kernels/internal/gather/copy_sinks.h"
#include "pluck/kernels/internal/layout/addressing.h"
#include "pluck/kernels/internal/picks/picks.h"
#include "pluck/kernels/internal/picks/traversal.h"

namespace pluck::internal {

// `region` must be whole slabs. Copies all but the last few, which a whole
// vector would overrun, and removes the copied slabs from `region`. Returns the
// first bad index, if any.
[[nodiscard]] std::optional<BadIndex> CopySmallSlabs(
    int64_t target, const CopyPlan& plan, const Addressing& rows,
    const Picks& picks, const CopyBuffers& buffers, Region& region);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_GATHER_SMALL_SLABS_H_
