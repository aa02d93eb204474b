// Copies narrow rows straight from their indices, with no block of offsets.

#ifndef PLUCK_KERNELS_INTERNAL_GATHER_LOOK_UP_H_
#define PLUCK_KERNELS_INTERNAL_GATHER_LOOK_UP_H_

#include <cstdint>
#include <optional>

#include "pluck/kernels/internal/gather/copy_plan.h"
#include "pluck/kernels/internal/gather/copy_sinks.h"
#include "pluck/kernels/internal/layout/addressing.h"
#include "pluck/kernels/internal/picks/index_picks.h"
#include "pluck/kernels/internal/picks/traversal.h"

namespace pluck::internal {

// Stops at the first bad index, and returns it.
[[nodiscard]] std::optional<BadIndex> LookUpRegion(
    int64_t target, const CopyPlan& plan, const Addressing& rows,
    const IndexPicks& picks, const CopyBuffers& buffers, const Region& region);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_GATHER_LOOK_UP_H_
