// Carries out the plan of a ranking: gives its tasks their jobs and scratch,
// and merges the segments of each row.

#ifndef PLUCK_KERNELS_INTERNAL_RANKS_RUN_RANKS_H_
#define PLUCK_KERNELS_INTERNAL_RANKS_RUN_RANKS_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/ranks/tile_ranker.h"

namespace pluck::internal {

// Receives each row's results once. Tasks may call it at the same time.
struct RankReceiver {
  absl::FunctionRef<void(const RankedRows<int32_t>&)> narrow;
  absl::FunctionRef<void(const RankedRows<int64_t>&)> wide;

  void operator()(const RankedRows<int32_t>& rows) const { narrow(rows); }
  void operator()(const RankedRows<int64_t>& rows) const { wide(rows); }
};

// Fails only if there is no memory for scratch.
absl::Status PlanAndRank(Call& call, const Ranking& ranking,
                         const RankReceiver& receive);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_RANKS_RUN_RANKS_H_
