// The planner behind every operator that copies rows.

#ifndef PLUCK_KERNELS_PLAN_SELECT_ROWS_H_
#define PLUCK_KERNELS_PLAN_SELECT_ROWS_H_

#include <cstddef>
#include <cstdint>

#include "absl/status/status.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/plan/picks.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

// The dimensions of the data before `slab_end` number its slabs, and those from
// `row_begin` on make a row. The output is `count` rows of each slab in turn,
// at the offsets that the picks give.
struct Selection {
  const TensorView& data;
  size_t slab_end;
  size_t row_begin;
  int64_t count;
  // Where the picks themselves walk the slabs in order (`slab_end` is 0): how
  // many picks and how many bytes each slab has. They guide prefetching alone.
  int64_t picks_per_region = 0;
  int64_t region_bytes = 0;
  // One element, or null for zero.
  const void* fill = nullptr;
};

// The output is not empty. An invalid pick is left for `picks` to report.
absl::Status SelectRows(const Context& context, const Selection& selection,
                        Picks& picks, const MutableTensorView& out);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_PLAN_SELECT_ROWS_H_
