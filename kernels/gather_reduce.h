// GatherReduce: gathers rows, and reduces each bag of them to one row, without
// writing the rows anywhere. It is PyTorch's embedding_bag.
//
//   const float table[] = {0, 1, 10, 11, 20, 21};  // 3 rows of 2.
//   const int64_t ids[] = {0, 2, 1}, offsets[] = {0, 2, 3};
//   GatherReduce(context, {table, {3, 2}}, TensorView(ids, {3}),
//                TensorView(offsets, {3}));  // 20 22 10 11
//
// Rows are on axis 0. Bags are given in one of three ways:
//
// - Indices {n} and offsets {bags + 1}: bag i is the indices from offsets[i] up
//   to offsets[i + 1]. The result is {bags, row...}.
// - Indices {..., k} alone: each line of k is a bag. The result is
//   {..., row...}.
// - Offsets alone: bags are ranges of the data's own rows.
//
// Offsets start at 0, never fall, and end at n, or with no indices at the
// number of rows. An empty bag gives zeros.
//
// The data is float32, float16, bfloat16, float64, int32, int64 or a
// QuantizedTable. Totals are accumulated in the order of the indices: in
// float64 for float64, in int64 for integers, and otherwise in float32. For
// int32 data, a total that the result cannot hold is an error. Sums of int64
// are modulo 2^64, as in NumPy. The result is the same on every target and
// executor, except for the payload of a NaN. No call takes scratch from the
// heap.

#ifndef PLUCK_KERNELS_GATHER_REDUCE_H_
#define PLUCK_KERNELS_GATHER_REDUCE_H_

#include <optional>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/options.h"
#include "pluck/kernels/quantized_table.h"
#include "pluck/shape/tensor_shape.h"
#include "pluck/types/tensor.h"
#include "pluck/types/tensor_view.h"

namespace pluck {

absl::StatusOr<TensorShape> InferGatherReduceShape(
    const TensorShape& data, const std::optional<TensorShape>& indices,
    const std::optional<TensorShape>& offsets = std::nullopt);

absl::StatusOr<Tensor> GatherReduce(
    const Context& context, const TensorView& data,
    const std::optional<TensorView>& indices,
    const std::optional<TensorView>& offsets = std::nullopt,
    const GatherReduceOptions& options = {});
absl::StatusOr<Tensor> GatherReduce(
    const Context& context, const QuantizedTable& table,
    const std::optional<TensorView>& indices,
    const std::optional<TensorView>& offsets = std::nullopt,
    const GatherReduceOptions& options = {});

// After an error, `out` may hold anything.
absl::Status GatherReduceInto(const Context& context, const TensorView& data,
                              const std::optional<TensorView>& indices,
                              const std::optional<TensorView>& offsets,
                              const MutableTensorView& out,
                              const GatherReduceOptions& options = {});
absl::Status GatherReduceInto(const Context& context,
                              const QuantizedTable& table,
                              const std::optional<TensorView>& indices,
                              const std::optional<TensorView>& offsets,
                              const MutableTensorView& out,
                              const GatherReduceOptions& options = {});

}  // namespace pluck

#endif  // PLUCK_KERNELS_GATHER_REDUCE_H_
