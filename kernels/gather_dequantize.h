// GatherDequantize: the rows of a quantised table at some indices, as floats.
// The result's shape is the indices' shape followed by the table's width. Each
// element is computed in float32, and rounded once to the result's type.
//
//   // Each row has 128 blocks of Q8_0, of 34 bytes each.
//   auto table = QuantizedTable::FromGgml({bytes, {32000, 128 * 34}},
//                                         GgmlType::kQ8_0);
//   const int64_t tokens[] = {17, 4};
//   GatherDequantize(context, *table, {tokens, {2}});  // float32 {2,4096}

#ifndef PLUCK_KERNELS_GATHER_DEQUANTIZE_H_
#define PLUCK_KERNELS_GATHER_DEQUANTIZE_H_

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/options.h"
#include "pluck/kernels/quantized_table.h"
#include "pluck/shape/tensor_shape.h"
#include "pluck/types/tensor.h"
#include "pluck/types/tensor_view.h"

namespace pluck {

// `table` is {rows, width}.
absl::StatusOr<TensorShape> InferGatherDequantizeShape(
    const TensorShape& table, const TensorShape& indices);

absl::StatusOr<Tensor> GatherDequantize(
    const Context& context, const QuantizedTable& table,
    const TensorView& indices, const GatherDequantizeOptions& options = {});

// After an error, `out` may hold anything.
absl::Status GatherDequantizeInto(const Context& context,
                                  const QuantizedTable& table,
                                  const TensorView& indices,
                                  const MutableTensorView& out,
                                  const GatherDequantizeOptions& options = {});

}  // namespace pluck

#endif  // PLUCK_KERNELS_GATHER_DEQUANTIZE_H_
