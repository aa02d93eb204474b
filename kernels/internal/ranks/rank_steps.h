// The steps of TopK, ArgMax and ArgMin. Their arguments have been checked, and
// their inputs are not empty.

#ifndef PLUCK_KERNELS_INTERNAL_RANKS_RANK_STEPS_H_
#define PLUCK_KERNELS_INTERNAL_RANKS_RANK_STEPS_H_

#include <cstdint>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/ranks/ranking.h"

namespace pluck::internal {

// Contiguous tensors with the input's shape, but for `k` on the axis.
struct RankOutput {
  uint8_t* values;  // May be null.
  uint8_t* indices;
  int64_t index_bytes;
  int64_t inner;  // The product of the dimensions after the axis.
  // If not -1, each index is this minus the element's position.
  int64_t last = -1;
};

// Fails only if there is no memory for scratch.
absl::Status RankRows(Call& call, const Ranking& ranking,
                      const RankOutput& out);

// The row-major position of the first best element of `x`, or the last.
absl::StatusOr<int64_t> FindBest(Call& call, const TensorView& x,
                                 const KeyRule& rule, bool finds_last);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_RANKS_RANK_STEPS_H_
