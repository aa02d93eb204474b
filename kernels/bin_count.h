// BinCount: how many keys have each value from 0 up to a length.
//
//   const int64_t experts[] = {2, 0, 2, 1, 0};
//   BinCount(context, {experts, {5}}, /*length=*/4);  // 2 1 2 0
//
// With no length, it is the largest key plus 1, as in numpy.bincount. Then no
// key but the padding index may be negative, and the mode must be kError. The
// keys and the limits are those of GroupIndices.

#ifndef PLUCK_KERNELS_BIN_COUNT_H_
#define PLUCK_KERNELS_BIN_COUNT_H_

#include <cstdint>
#include <optional>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/options.h"
#include "pluck/types/tensor.h"
#include "pluck/types/tensor_view.h"

namespace pluck {

absl::StatusOr<Tensor> BinCount(const Context& context, const TensorView& keys,
                                std::optional<int64_t> length = std::nullopt,
                                const GroupOptions& options = {});

// `out` is a contiguous vector of that length.
absl::Status BinCountInto(const Context& context, const TensorView& keys,
                          std::optional<int64_t> length,
                          const MutableTensorView& out,
                          const GroupOptions& options = {});

}  // namespace pluck

#endif  // PLUCK_KERNELS_BIN_COUNT_H_
