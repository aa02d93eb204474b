// Each operator as one function that takes any kind of Output. It checks all
// its arguments, and is one call in the trace. The public forms, Python and
// onnxruntime all call these; the public headers have their rules.

#ifndef PLUCK_KERNELS_INTERNAL_OPERATORS_H_
#define PLUCK_KERNELS_INTERNAL_OPERATORS_H_

#include <cstdint>
#include <memory>
#include <optional>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/internal/call/mask.h"
#include "pluck/kernels/internal/call/output.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/kernels/options.h"
#include "pluck/kernels/quantized_table.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

// Gives the operators access to a NonZeroScan's private state.
struct ScanAccess {
  static Mask MaskOf(const NonZeroScan& scan) {
    return Mask(scan.state_.get());
  }
  static absl::StatusOr<NonZeroScan> Wrap(
      absl::StatusOr<std::unique_ptr<ScanState>> state);
};

inline Mask MaskOf(const NonZeroScan& scan) { return ScanAccess::MaskOf(scan); }

absl::Status GatherTo(const Context& context, const TensorView& data,
                      const TensorView& indices, int64_t axis,
                      const GatherOptions& options, Output& output);

absl::Status GatherElementsTo(const Context& context, const TensorView& data,
                              const TensorView& indices, int64_t axis,
                              Output& output);

absl::Status GatherNDTo(const Context& context, const TensorView& data,
                        const TensorView& indices, int64_t batch_dims,
                        Output& output);

// NonZero, or with a comparison FindWhere. Returns the number of hits.
absl::StatusOr<int64_t> FindTo(const Context& context, const Mask& x,
                               const NonZeroOptions& options, Output& output);

absl::Status CountAlongTo(const Context& context, const Mask& x,
                          absl::Span<const int64_t> axes,
                          const CountOptions& options, Output& output);

// Compress, or with a comparison CompressWhere.
absl::Status CompressTo(const Context& context, const TensorView& data,
                        const Mask& condition, std::optional<int64_t> axis,
                        Output& output);

absl::Status BooleanMaskTo(const Context& context, const TensorView& data,
                           const Mask& mask, Output& output);

// The scatter is in place if the output is the data itself. The other scatters
// use ScatterTo, in scatter/indexed_scatter.h.
absl::Status MaskedScatterTo(const Context& context, const TensorView& data,
                             const Mask& mask, const TensorView& values,
                             Output& output);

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

absl::Status TopKTo(const Context& context, const TensorView& x, int64_t k,
                    int64_t axis, const TopKOptions& options, Output& values,
                    Output& indices);

// ArgMax, or if not `largest` ArgMin.
absl::Status ArgMaxTo(const Context& context, const TensorView& x,
                      std::optional<int64_t> axis, bool largest,
                      const ArgMaxOptions& options, Output& output);

// Returns the number of keys that are not left out.
absl::StatusOr<int64_t> GroupIndicesTo(const Context& context,
                                       const TensorView& keys, int64_t groups,
                                       const GroupOptions& options,
                                       Output& order, Output& offsets);

absl::Status BinCountTo(const Context& context, const TensorView& keys,
                        std::optional<int64_t> length,
                        const GroupOptions& options, Output& output);

// An output is null if that result is not wanted. Returns the number of values.
absl::StatusOr<int64_t> UniqueTo(const Context& context, const TensorView& x,
                                 const UniqueOptions& options, Output& values,
                                 Output* first_indices, Output* inverse,
                                 Output* counts);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_OPERATORS_H_
