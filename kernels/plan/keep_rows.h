// Copies the rows that a bitmap selects, with no array of indices between.

#ifndef PLUCK_KERNELS_PLAN_KEEP_ROWS_H_
#define PLUCK_KERNELS_PLAN_KEEP_ROWS_H_

#include <cstddef>

#include "absl/status/status.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/plan/bitmap.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

// The bitmap covers the dimensions [begin, end) of the data, flattened, and has
// no hit beyond them. `out` has been checked.
absl::Status KeepRows(const Context& context, const TensorView& data,
                      size_t begin, size_t end, const Bitmap& bitmap,
                      const MutableTensorView& out);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_PLAN_KEEP_ROWS_H_
