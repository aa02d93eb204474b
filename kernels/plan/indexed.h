// What the three gathers do alike.

#ifndef PLUCK_KERNELS_PLAN_INDEXED_H_
#define PLUCK_KERNELS_PLAN_INDEXED_H_

#include <cstddef>

#include "absl/status/status.h"
#include "pluck/base/status.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/options.h"
#include "pluck/kernels/plan/checks.h"
#include "pluck/kernels/plan/index_picks.h"
#include "pluck/kernels/plan/select_rows.h"

namespace pluck::internal {

inline absl::Status CheckInputs(const TensorView& data,
                                const TensorView& indices) {
  PLUCK_RETURN_IF_ERROR(CheckInput("data", data));
  return CheckIndices(indices);
}

// With no data or no output there is nothing to copy, but a bad index is still
// an error.
inline absl::Status CheckEveryIndex(const Context& context,
                                    const TensorView& data, size_t first_axis,
                                    size_t depth, const TensorView& indices,
                                    IndexMode mode = IndexMode::kError) {
  if (indices.size() == 0 || mode == IndexMode::kFill) return absl::OkStatus();
  const Walk order(indices);
  IndexPicks picks(context, data, first_axis, depth, indices, order, mode);
  picks.ResolveAll();
  return picks.Outcome();
}

// For picks that walk the dimensions of the data before `dim` in order, taking
// `picks` from each slab.
inline void SetRegions(Selection& selection, size_t dim, int64_t picks) {
  const TensorView& data = selection.data;
  selection.picks_per_region = picks;
  selection.region_bytes =
      data.shape().SizeFromDimension(dim) * data.type()->BitWidth() / 8;
}

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_PLAN_INDEXED_H_
