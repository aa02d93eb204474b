// MaskedScatter of narrow rows, many of them hit: it works through the words of
// the mask, with no list of offsets.

#ifndef PLUCK_KERNELS_INTERNAL_SCATTER_EXPAND_VALUES_H_
#define PLUCK_KERNELS_INTERNAL_SCATTER_EXPAND_VALUES_H_

#include <cstdint>

#include "pluck/dispatch/context.h"
#include "pluck/kernels/internal/masks/bitmap.h"
#include "pluck/kernels/internal/scatter/scatter_plan.h"

namespace pluck::internal {

// For Ownership::kWords. `data` is contiguous, and has a row of `width` bytes
// for each bit. If `out` is `data`, only the hits are written. Otherwise every
// row is.
void ExpandValues(const Context& context, const ScatterPlan& plan,
                  const Bitmap& bitmap, int64_t width, const RowLayout& values,
                  const uint8_t* data, uint8_t* out);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SCATTER_EXPAND_VALUES_H_
