// Compares and selects in one pass over `x`, with no mask in memory. Each call
// is its namesake in nonzero.h on the mask that the comparison would make.
//
// Complex, string and packed types cannot be compared.

#ifndef PLUCK_KERNELS_WHERE_H_
#define PLUCK_KERNELS_WHERE_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/comparison.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/kernels/options.h"
#include "pluck/types/tensor.h"
#include "pluck/types/tensor_view.h"

namespace pluck {

// The coordinates. InferNonZeroShape gives their shape.
absl::StatusOr<Tensor> FindWhere(const Context& context, const TensorView& x,
                                 const Comparison& comparison,
                                 const NonZeroOptions& options = {});

absl::StatusOr<int64_t> FindWhereInto(const Context& context,
                                      const TensorView& x,
                                      const Comparison& comparison,
                                      const MutableTensorView& out,
                                      const NonZeroOptions& options = {});

absl::StatusOr<int64_t> CountWhere(const Context& context, const TensorView& x,
                                   const Comparison& comparison);

// The hits, to keep.
absl::StatusOr<NonZeroScan> ScanWhere(const Context& context,
                                      const TensorView& x,
                                      const Comparison& comparison);

// The values, as [N].
absl::StatusOr<Tensor> CompressWhere(const Context& context,
                                     const TensorView& x,
                                     const Comparison& comparison);

// `out` has just that shape: CountWhere gives N. To compare only once, give a
// scan to CompressInto instead.
absl::Status CompressWhereInto(const Context& context, const TensorView& x,
                               const Comparison& comparison,
                               const MutableTensorView& out);

}  // namespace pluck

#endif  // PLUCK_KERNELS_WHERE_H_
