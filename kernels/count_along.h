// CountNonZeroAlong: numpy.count_nonzero with axes. The counts are int64.
//
//   const float table[] = {0, 1, 10, 11, 20, 21};  // 3 rows of 2.
//   CountNonZeroAlong(context, {table, {3, 2}}, /*axes=*/{0});  // 2 3
//
// nonzero.h says what is zero. An axis may count from the end, and may not be
// given twice. With no axes, each count covers one element. Takes the same
// scratch as NonZero, but reads a broadcast dimension only once.

#ifndef PLUCK_KERNELS_COUNT_ALONG_H_
#define PLUCK_KERNELS_COUNT_ALONG_H_

#include <cstdint>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/kernels/options.h"
#include "pluck/shape/tensor_shape.h"
#include "pluck/types/tensor.h"
#include "pluck/types/tensor_view.h"

namespace pluck {

// The shape of `x` without the axes.
absl::StatusOr<TensorShape> InferCountNonZeroAlongShape(
    const TensorShape& x, absl::Span<const int64_t> axes,
    const CountOptions& options = {});

absl::StatusOr<Tensor> CountNonZeroAlong(const Context& context,
                                         const TensorView& x,
                                         absl::Span<const int64_t> axes,
                                         const CountOptions& options = {});

absl::Status CountNonZeroAlongInto(const Context& context, const TensorView& x,
                                   absl::Span<const int64_t> axes,
                                   const MutableTensorView& out,
                                   const CountOptions& options = {});

// These overloads count the hits of a scan, such as one that ScanWhere made.
absl::StatusOr<Tensor> CountNonZeroAlong(const Context& context,
                                         const NonZeroScan& x,
                                         absl::Span<const int64_t> axes,
                                         const CountOptions& options = {});
absl::Status CountNonZeroAlongInto(const Context& context, const NonZeroScan& x,
                                   absl::Span<const int64_t> axes,
                                   const MutableTensorView& out,
                                   const CountOptions& options = {});

}  // namespace pluck

#endif  // PLUCK_KERNELS_COUNT_ALONG_H_
