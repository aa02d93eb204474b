// Reduces bags straight from their indices and offsets, with no block of row
// numbers between them. As for a tiny call (see picks/plain_picks.h), anything
// unusual is left to the planned path.

#ifndef PLUCK_KERNELS_INTERNAL_BAGS_DIRECT_BAGS_H_
#define PLUCK_KERNELS_INTERNAL_BAGS_DIRECT_BAGS_H_

#include "pluck/dispatch/context.h"
#include "pluck/kernels/internal/bags/bag_bounds.h"
#include "pluck/kernels/internal/call/output.h"
#include "pluck/kernels/internal/simd/quantized_rows.h"
#include "pluck/kernels/options.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

// Returns whether it has made the whole GatherReduce, whose arguments need not
// have been checked. For a quantised table, `data` is the view of its codes.
// If a loop stops, as at a negative index, `undone` is narrowed to the bags
// that the planned path must still reduce.
bool TryDirectBags(const Context& context, const TensorView& data,
                   const QuantizedRows* quantized, const TensorView& indices,
                   const TensorView* offsets,
                   const GatherReduceOptions& options, Output& output,
                   BagRange& undone);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_BAGS_DIRECT_BAGS_H_
