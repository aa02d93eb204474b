// A scatter whose reduction is the mean. It adds the updates to totals that are
// wide enough, counts them by a second scatter, and divides.

#ifndef PLUCK_KERNELS_INTERNAL_SCATTER_SCATTER_MEAN_H_
#define PLUCK_KERNELS_INTERNAL_SCATTER_SCATTER_MEAN_H_

#include "absl/status/status.h"
#include "pluck/kernels/internal/scatter/scatter_request.h"

namespace pluck::internal {

// The elements pass IsRealNumber. All scratch is taken before anything is
// written.
absl::Status ScatterMean(Call& call, const ScatterRequest& request,
                         const Destination& to, const TensorView& updates);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SCATTER_SCATTER_MEAN_H_
