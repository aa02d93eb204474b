// The shared implementation of Scatter, ScatterElements and ScatterND, which
// differ only in what an index picks.

#ifndef PLUCK_KERNELS_INTERNAL_SCATTER_INDEXED_SCATTER_H_
#define PLUCK_KERNELS_INTERNAL_SCATTER_INDEXED_SCATTER_H_

#include <cstdint>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/internal/call/output.h"
#include "pluck/kernels/internal/picks/indexed_by.h"
#include "pluck/kernels/options.h"

namespace pluck::internal {

absl::StatusOr<TensorShape> InferScatterShapeBy(IndexedBy by,
                                                const TensorShape& data,
                                                const TensorShape& indices,
                                                const TensorShape& updates,
                                                int64_t axis);

// For kTuples the axis is 0. If the output is the data itself, the scatter is
// in place. If `are_times`, the elements are int64, and reduce as NumPy's
// datetime64 and timedelta64 do: the lowest value is NaT, which wins every
// reduction.
absl::Status ScatterTo(const Context& context, IndexedBy by,
                       const TensorView& data, const TensorView& indices,
                       const TensorView& updates, int64_t axis,
                       const ScatterOptions& options, Output& output,
                       bool are_times = false);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SCATTER_INDEXED_SCATTER_H_
