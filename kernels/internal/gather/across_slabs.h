// For transposed data, in which the same element of consecutive slabs lies next
// to each other in memory. Each picked element is read for many slabs at once,
// as a column of a matrix that is transposed into the output.

#ifndef PLUCK_KERNELS_INTERNAL_GATHER_ACROSS_SLABS_H_
#define PLUCK_KERNELS_INTERNAL_GATHER_ACROSS_SLABS_H_

#include "pluck/dispatch/context.h"
#include "pluck/kernels/internal/gather/copy_plan.h"
#include "pluck/kernels/internal/gather/copy_sinks.h"
#include "pluck/kernels/internal/layout/addressing.h"
#include "pluck/kernels/internal/picks/first_bad_index.h"
#include "pluck/kernels/internal/picks/picks.h"

namespace pluck::internal {

void CopyAcrossSlabs(const Context& context, const CopyPlan& plan,
                     const Addressing& rows, const Picks& picks,
                     const CopyBuffers& buffers, FirstBadIndex& first_bad);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_GATHER_ACROSS_SLABS_H_
