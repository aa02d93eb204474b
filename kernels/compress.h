// Compress, as in ONNX opset 11 and numpy.compress: the slices of `data` along
// an axis, or with no axis its elements, where a condition is not zero.
//
//   const float table[] = {0, 1, 10, 11, 20, 21};  // 3 rows of 2.
//   const bool keep[] = {false, true};
//   Compress(context, {table, {3, 2}}, {keep, {2}}, /*axis=*/1);  // 1 11 21
//
// The condition has rank 1 and any type that NonZero takes. If it is too short
// the rest counts as false; it may be too long only if the rest is false. With
// no axis it may also have the data's own shape, as in `data[mask]`.

#ifndef PLUCK_KERNELS_COMPRESS_H_
#define PLUCK_KERNELS_COMPRESS_H_

#include <cstdint>
#include <optional>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/shape/tensor_shape.h"
#include "pluck/types/tensor.h"
#include "pluck/types/tensor_view.h"

namespace pluck {

// Returns the data's shape with the axis unknown. With no axis, the shape is
// one unknown dimension.
absl::StatusOr<TensorShape> InferCompressShape(
    const TensorShape& data, const TensorShape& condition,
    std::optional<int64_t> axis = std::nullopt);

// Returns the exact shape, since a scan of the condition gives the number of
// hits.
absl::StatusOr<TensorShape> InferCompressShape(
    const TensorShape& data, const NonZeroScan& condition,
    std::optional<int64_t> axis = std::nullopt);

absl::StatusOr<Tensor> Compress(const Context& context, const TensorView& data,
                                const TensorView& condition,
                                std::optional<int64_t> axis = std::nullopt);

// `out` has the inferred shape, with the number of hits as its unknown
// dimension.
absl::Status CompressInto(const Context& context, const TensorView& data,
                          const TensorView& condition,
                          std::optional<int64_t> axis,
                          const MutableTensorView& out);

// These overloads take a scan of the condition. One scan can filter many
// tensors.
absl::StatusOr<Tensor> Compress(const Context& context, const TensorView& data,
                                const NonZeroScan& condition,
                                std::optional<int64_t> axis = std::nullopt);
absl::Status CompressInto(const Context& context, const TensorView& data,
                          const NonZeroScan& condition,
                          std::optional<int64_t> axis,
                          const MutableTensorView& out);

}  // namespace pluck

#endif  // PLUCK_KERNELS_COMPRESS_H_
