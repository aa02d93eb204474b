// A scatter by indices as its caller gave it, and the steps that carry out its
// options.

#ifndef PLUCK_KERNELS_INTERNAL_SCATTER_SCATTER_REQUEST_H_
#define PLUCK_KERNELS_INTERNAL_SCATTER_SCATTER_REQUEST_H_

#include <cstddef>

#include "absl/status/status.h"
#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/scatter/scatter_steps.h"

namespace pluck::internal {

// All of it has been checked, except for the values of `indices`.
struct ScatterRequest {
  IndexedBy by;
  const TensorView& indices;
  size_t axis;
  IndexRule rule;
  const TensorShape& picked;  // The shape that the matching gather would give.
  const ScatterOptions& options;
};

// What a scatter reads and writes: see Scattering.
struct Destination {
  const TensorView& data;
  const MutableTensorView& out;
  bool out_is_new;
};

// Copies the data to the output, and reduces the updates into it. With
// `include_self` false, what the indices pick is first set to the identity of
// `reduction`, which must not be kMean.
absl::Status ReduceInto(Call& call, const ScatterRequest& request,
                        const Destination& to, const TensorView& updates,
                        Reduction reduction, const Arithmetic& arithmetic);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SCATTER_SCATTER_REQUEST_H_
