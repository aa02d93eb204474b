// Runs the jobs of one task: see rank_plan.h.

#ifndef PLUCK_KERNELS_INTERNAL_RANKS_TILE_RANKER_H_
#define PLUCK_KERNELS_INTERNAL_RANKS_TILE_RANKER_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "pluck/kernels/internal/call/scratch.h"
#include "pluck/kernels/internal/ranks/rank_plan.h"
#include "pluck/kernels/internal/ranks/selector.h"

namespace pluck::internal {

// The results of consecutive rows. The element of a row with some rank is at
// position origin + positions[row * row_step + rank * rank_step].
template <typename Key>
struct RankedRows {
  int64_t first_row;
  int64_t rows;
  int64_t origin;
  const Key* positions;
  int64_t row_step;
  int64_t rank_step;
};

// Some rows of one line, and a segment of their length.
struct RankJob {
  int64_t first_row;
  int64_t rows;
  int64_t first;
  int64_t length;
};

// Key is int32_t or int64_t.
template <typename Key>
class TileRanker {
 public:
  using Receiver = absl::FunctionRef<void(const RankedRows<Key>&)>;

  TileRanker(int64_t target, const Ranking& ranking, const RankPlan& plan,
             Scratch& scratch);

  // Gives the best min(k, job.length) of each row to `receive`. The caller
  // holds a DefaultFloatMode.
  void Run(const RankJob& job, Receiver receive) const;

 private:
  void AcrossRows(const uint8_t* first, const RankJob& job,
                  Receiver receive) const;
  void BestOfRows(const uint8_t* first, const RankJob& job,
                  Receiver receive) const;
  void ByCandidates(const uint8_t* first, const RankJob& job,
                    Receiver receive) const;
  void ByStagedCandidates(const uint8_t* first, const RankJob& job,
                          Receiver receive) const;
  void Stage(const uint8_t* first, StridedLayout::Dim outer,
             StridedLayout::Dim inner) const;

  const int64_t target_;
  const Ranking& ranking_;
  const RankPlan& plan_;
  const typename RankLoops<Key>::OfElements& loops_;
  // The keys from one rank, or one row's list, to the next.
  const int64_t pitch_;
  Key* const keys_;
  Key* const positions_;
  uint8_t* const stage_;
  const Selection<Key> selection_;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_RANKS_TILE_RANKER_H_
