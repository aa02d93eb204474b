// Compares and selects in one pass over `x`, with no mask in memory. Each
// function acts as its counterpart in nonzero.h or compress.h would on the mask
// that the comparison describes.
//
//   const float x[] = {3, 12, 7, 15};
//   CompressWhere(context, {x, {4}}, {CompareOp::kGreater, 10});  // 12 15
//   FindWhere(context, {x, {4}}, {CompareOp::kGreater, 10});      // 1 3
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

// Returns the coordinates of the hits. InferNonZeroShape gives their shape.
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

// Returns the hits as a scan, which later calls can reuse.
absl::StatusOr<NonZeroScan> ScanWhere(const Context& context,
                                      const TensorView& x,
                                      const Comparison& comparison);

// Returns the values of the N hits, with shape [N].
absl::StatusOr<Tensor> CompressWhere(const Context& context,
                                     const TensorView& x,
                                     const Comparison& comparison);

// `out` has exactly the shape [N], and CountWhere gives N. To compare only
// once, pass the result of ScanWhere to CompressInto instead.
absl::Status CompressWhereInto(const Context& context, const TensorView& x,
                               const Comparison& comparison,
                               const MutableTensorView& out);

}  // namespace pluck

#endif  // PLUCK_KERNELS_WHERE_H_
