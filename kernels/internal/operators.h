// The operators, for any kind of Output. Each checks all its arguments, and is
// one call in the trace. Internal: the public headers have their rules.

#ifndef PLUCK_KERNELS_INTERNAL_OPERATORS_H_
#define PLUCK_KERNELS_INTERNAL_OPERATORS_H_

#include <cstdint>
#include <optional>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/comparison.h"
#include "pluck/kernels/internal/call/output.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/kernels/options.h"
#include "pluck/kernels/quantized_table.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

absl::Status GatherTo(const Context& context, const TensorView& data,
                      const TensorView& indices, int64_t axis,
                      const GatherOptions& options, Output& output);

absl::Status GatherElementsTo(const Context& context, const TensorView& data,
                              const TensorView& indices, int64_t axis,
                              Output& output);

absl::Status GatherNDTo(const Context& context, const TensorView& data,
                        const TensorView& indices, int64_t batch_dims,
                        Output& output);

// FindWhere, or with no comparison NonZero. Returns the number of hits.
absl::StatusOr<int64_t> FindTo(const Context& context, const TensorView& x,
                               const Comparison* comparison,
                               const NonZeroOptions& options, Output& output);
absl::StatusOr<int64_t> FindTo(const Context& context, const NonZeroScan& x,
                               const NonZeroOptions& options, Output& output);

absl::Status CountAlongTo(const Context& context, const TensorView& x,
                          absl::Span<const int64_t> axes,
                          const CountOptions& options, Output& output);
absl::Status CountAlongTo(const Context& context, const NonZeroScan& x,
                          absl::Span<const int64_t> axes,
                          const CountOptions& options, Output& output);

// Compress. With a comparison it is CompressWhere, and keeps the rows where the
// condition passes that.
absl::Status CompressTo(const Context& context, const TensorView& data,
                        const TensorView& condition,
                        const Comparison* comparison,
                        std::optional<int64_t> axis, Output& output);
absl::Status CompressTo(const Context& context, const TensorView& data,
                        const NonZeroScan& condition,
                        std::optional<int64_t> axis, Output& output);

absl::Status BooleanMaskTo(const Context& context, const TensorView& data,
                           const TensorView& mask, Output& output);
absl::Status BooleanMaskTo(const Context& context, const TensorView& data,
                           const NonZeroScan& mask, Output& output);

// What each index of a scatter picks: as in Gather, GatherElements or GatherND.
enum class IndexedBy { kAxis, kElements, kTuples };

// For kTuples the axis is 0. If the output is the data itself, it is in place.
// If `are_times`, the elements are int64, and reduce as NumPy's datetime64 and
// timedelta64 do: the lowest value is NaT, which wins every reduction.
absl::Status ScatterTo(const Context& context, IndexedBy by,
                       const TensorView& data, const TensorView& indices,
                       const TensorView& updates, int64_t axis,
                       const ScatterOptions& options, Output& output,
                       bool are_times = false);

absl::Status MaskedScatterTo(const Context& context, const TensorView& data,
                             const TensorView& mask, const TensorView& values,
                             Output& output);
absl::Status MaskedScatterTo(const Context& context, const TensorView& data,
                             const NonZeroScan& mask, const TensorView& values,
                             Output& output);

// For these three the operator itself checks that the output overlaps no input.
absl::Status GatherReduceTo(const Context& context, const TensorView& data,
                            const TensorView* indices,
                            const TensorView* offsets,
                            const GatherReduceOptions& options, Output& output);
absl::Status GatherReduceTo(const Context& context, const QuantizedTable& table,
                            const TensorView* indices,
                            const TensorView* offsets,
                            const GatherReduceOptions& options, Output& output);
absl::Status GatherDequantizeTo(const Context& context,
                                const QuantizedTable& table,
                                const TensorView& indices,
                                const GatherDequantizeOptions& options,
                                Output& output);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_OPERATORS_H_
