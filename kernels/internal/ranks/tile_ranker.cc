#include "pluck/kernels/internal/ranks/tile_ranker.h"

#include <algorithm>

#include "pluck/kernels/internal/simd/strided_loops.h"

namespace pluck::internal {

namespace {

template <typename Key>
int64_t PitchOf(int64_t target, const RankPlan& plan) {
  if (plan.way == RankWay::kCandidates)
    return plan.selector.capacity + kSpill / int64_t{sizeof(Key)};
  const auto lanes = static_cast<int64_t>(GetRankLoops<Key>(target).lanes);
  return (plan.tile_rows + lanes - 1) & -lanes;
}

// How many ranks or lists a task keeps at once.
int64_t LinesOfKeys(const Ranking& ranking, const RankPlan& plan) {
  if (plan.way != RankWay::kCandidates) return ranking.k;
  return plan.staged != 0 && plan.staged < ranking.length ? plan.tile_rows : 1;
}

}  // namespace

template <typename Key>
TileRanker<Key>::TileRanker(int64_t target, const Ranking& ranking,
                            const RankPlan& plan, Scratch& scratch)
    : target_(target),
      ranking_(ranking),
      plan_(plan),
      loops_(GetRankLoops<Key>(target)
                 .of[static_cast<int>(ranking.rule.kind)][Log2(ranking.width)]),
      pitch_(PitchOf<Key>(target, plan)),
      keys_(scratch.Take<Key>(pitch_ * LinesOfKeys(ranking, plan))),
      positions_(scratch.Take<Key>(pitch_ * LinesOfKeys(ranking, plan))),
      stage_(
          scratch.Take<uint8_t>(plan.tile_rows * plan.staged * ranking.width)),
      selection_(target, ranking, plan.selector, plan.prefetches, scratch) {}

template <typename Key>
void TileRanker<Key>::Run(const RankJob& job, Receiver receive) const {
  const uint8_t* const first =
      ranking_.data +
      (ranking_.rows.Offset(job.first_row) + job.first * ranking_.stride);
  if (plan_.way == RankWay::kAcrossRows) return AcrossRows(first, job, receive);
  if (plan_.way == RankWay::kBestOfRows) return BestOfRows(first, job, receive);
  if (plan_.staged != 0) return ByStagedCandidates(first, job, receive);
  ByCandidates(first, job, receive);
}

template <typename Key>
void TileRanker<Key>::BestOfRows(const uint8_t* first, const RankJob& job,
                                 Receiver receive) const {
  RowsToRank rows = {first, static_cast<size_t>(job.rows),
                     static_cast<size_t>(job.length),
                     ranking_.rows.line().stride, plan_.prefetches};
  if (plan_.staged != 0) {
    Stage(first, {job.rows, rows.stride}, {job.length, ranking_.stride});
    rows.first = stage_;
    rows.stride = job.length * ranking_.width;
  }
  loops_.best_of_rows(ranking_.rule, rows, positions_);
  receive({job.first_row, job.rows, job.first, positions_, 1, 0});
}

template <typename Key>
void TileRanker<Key>::AcrossRows(const uint8_t* first, const RankJob& job,
                                 Receiver receive) const {
  RowsToRank rows = {first, static_cast<size_t>(job.rows),
                     static_cast<size_t>(job.length), ranking_.stride,
                     plan_.prefetches};
  if (plan_.staged != 0) {
    Stage(first, {job.length, ranking_.stride},
          {job.rows, ranking_.rows.line().stride});
    rows.first = stage_;
    rows.stride = job.rows * ranking_.width;
  }
  loops_.across_rows(ranking_.rule, rows, ranking_.k, pitch_, keys_,
                     positions_);
  if (!ranking_.sorted)
    GetRankLoops<Key>(target_).sort_columns(positions_, ranking_.k, pitch_);
  receive({job.first_row, job.rows, job.first, positions_, 1, pitch_});
}

template <typename Key>
void TileRanker<Key>::ByCandidates(const uint8_t* first, const RankJob& job,
                                   Receiver receive) const {
  const size_t k = std::min(ranking_.k, job.length);
  const int64_t stride = plan_.staged != 0 ? job.length * ranking_.width
                                           : ranking_.rows.line().stride;
  for (int64_t i = 0; i < job.rows; ++i) {
    typename Selection<Key>::Row row = {{keys_, positions_, 0}};
    selection_.Take(row, k, first + i * stride, job.length, 0);
    receive({job.first_row + i, 1, job.first, selection_.Finish(row.list, k), 0,
             1});
  }
}

template <typename Key>
void TileRanker<Key>::ByStagedCandidates(const uint8_t* first,
                                         const RankJob& job,
                                         Receiver receive) const {
  const StridedLayout::Dim outer = {job.rows, ranking_.rows.line().stride};
  if (job.length <= plan_.staged) {
    Stage(first, outer, {job.length, ranking_.stride});
    return ByCandidates(stage_, job, receive);
  }
  const size_t k = std::min(ranking_.k, job.length);
  typename Selection<Key>::Row rows[kCacheLine];
  for (int64_t i = 0; i < job.rows; ++i)
    rows[i] = {{keys_ + i * pitch_, positions_ + i * pitch_, 0}};
  for (int64_t done = 0; done < job.length; done += plan_.staged) {
    const int64_t count = std::min(plan_.staged, job.length - done);
    Stage(first + done * ranking_.stride, outer, {count, ranking_.stride});
    for (int64_t i = 0; i < job.rows; ++i)
      selection_.Take(rows[i], k, stage_ + i * count * ranking_.width, count,
                      done);
  }
  for (int64_t i = 0; i < job.rows; ++i)
    receive({job.first_row + i, 1, job.first,
             selection_.Finish(rows[i].list, k), 0, 1});
}

// Copies a matrix to the stage, in row-major order.
template <typename Key>
void TileRanker<Key>::Stage(const uint8_t* first, StridedLayout::Dim outer,
                            StridedLayout::Dim inner) const {
  constexpr int64_t kStep = 64;
  const int64_t width = ranking_.width;
  const StridedLoops& loops = GetStridedLoops(target_);
  const bool transposes =
      outer.stride == width && outer.size * width >= kTileSideBytes;
  int64_t from[kStep];
  int64_t to[kStep];
  const StridedLayout::Dim listed = transposes ? inner : outer;
  for (int64_t i = 0; i < std::min(kStep, listed.size); ++i) {
    from[i] = i * listed.stride;
    to[i] = i * inner.size * width;
  }
  for (int64_t done = 0; done < listed.size; done += kStep) {
    const auto count = static_cast<size_t>(std::min(kStep, listed.size - done));
    const uint8_t* const source = first + done * listed.stride;
    if (transposes) {
      loops.transpose[Log2(width)](
          {source, from, count, static_cast<size_t>(outer.size),
           stage_ + done * width, static_cast<size_t>(inner.size * width)});
      continue;
    }
    // The loop is faster if it reads forwards.
    const int64_t back = inner.stride < 0 ? inner.size - 1 : 0;
    const int64_t way = inner.stride < 0 ? -1 : 1;
    loops.line_pairs[Log2(width)](
        {{stage_ + (done * inner.size + back) * width, to,
          source + back * inner.stride, from, count},
         inner.size,
         way * width,
         way * inner.stride});
  }
}

template class TileRanker<int32_t>;
template class TileRanker<int64_t>;

}  // namespace pluck::internal
