// ArgMax and ArgMin, as in NumPy: the index of the best element along an axis,
// or with no axis its row-major position among all the elements.
//
//   const float scores[] = {1, 9, 3, 7, 2, 7};
//   ArgMax(context, {scores, {2, 3}}, /*axis=*/1);  // 1 0
//
// Of equal elements the first wins. A NaN wins in both operators, so ArgMin is
// not TopK's smallest. The types are TopK's, and an output is contiguous.

#ifndef PLUCK_KERNELS_ARG_MAX_H_
#define PLUCK_KERNELS_ARG_MAX_H_

#include <cstdint>
#include <optional>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/options.h"
#include "pluck/shape/tensor_shape.h"
#include "pluck/types/tensor.h"
#include "pluck/types/tensor_view.h"

namespace pluck {

absl::StatusOr<TensorShape> InferArgMaxShape(
    const TensorShape& x, std::optional<int64_t> axis = std::nullopt,
    const ArgMaxOptions& options = {});
absl::StatusOr<Tensor> ArgMax(const Context& context, const TensorView& x,
                              std::optional<int64_t> axis = std::nullopt,
                              const ArgMaxOptions& options = {});
absl::Status ArgMaxInto(const Context& context, const TensorView& x,
                        std::optional<int64_t> axis,
                        const MutableTensorView& out,
                        const ArgMaxOptions& options = {});

absl::StatusOr<TensorShape> InferArgMinShape(
    const TensorShape& x, std::optional<int64_t> axis = std::nullopt,
    const ArgMaxOptions& options = {});
absl::StatusOr<Tensor> ArgMin(const Context& context, const TensorView& x,
                              std::optional<int64_t> axis = std::nullopt,
                              const ArgMaxOptions& options = {});
absl::Status ArgMinInto(const Context& context, const TensorView& x,
                        std::optional<int64_t> axis,
                        const MutableTensorView& out,
                        const ArgMaxOptions& options = {});

}  // namespace pluck

#endif  // PLUCK_KERNELS_ARG_MAX_H_
