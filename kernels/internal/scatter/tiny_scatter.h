// A scatter so short that planning it would cost more than a plan could gain.
// See picks/plain_picks.h.

#ifndef PLUCK_KERNELS_INTERNAL_SCATTER_TINY_SCATTER_H_
#define PLUCK_KERNELS_INTERNAL_SCATTER_TINY_SCATTER_H_

#include <cstdint>

#include "pluck/dispatch/context.h"
#include "pluck/kernels/internal/call/output.h"
#include "pluck/kernels/internal/picks/indexed_by.h"
#include "pluck/kernels/options.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

// Returns whether it has made the whole call, whose arguments need not have
// been checked. If not, it has changed nothing.
bool TryTinyScatter(const Context& context, const char* name, IndexedBy by,
                    const TensorView& data, const TensorView& indices,
                    const TensorView& updates, int64_t axis,
                    const ScatterOptions& options, Output& output);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SCATTER_TINY_SCATTER_H_
