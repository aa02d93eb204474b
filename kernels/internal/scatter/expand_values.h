// MaskedScatter of narrow rows, many of them hit: whole vectors of the
// destination are loaded, and the values are expanded into them.

#ifndef PLUCK_KERNELS_INTERNAL_SCATTER_EXPAND_VALUES_H_
#define PLUCK_KERNELS_INTERNAL_SCATTER_EXPAND_VALUES_H_

#include <cstdint>

#include "pluck/dispatch/context.h"
#include "pluck/kernels/internal/masks/bitmap.h"
#include "pluck/kernels/internal/scatter/scatter_plan.h"

namespace pluck::internal {

// For Ownership::kWords. `data` is contiguous, and has a row of `width` bytes
// for each bit. Every row goes to `out`, which may be `data`, updated or not.
void ExpandValues(const Context& context, const ScatterPlan& plan,
                  const Bitmap& bitmap, int64_t width,
                  const UpdateLayout& values, const uint8_t* data,
                  uint8_t* out);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SCATTER_EXPAND_VALUES_H_
