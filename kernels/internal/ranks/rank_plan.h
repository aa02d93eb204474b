// The plan of a TopK, an ArgMax or an ArgMin.
//
// A job is a tile of consecutive rows, and one segment of their length. Rows
// have several segments only if there are too few tiles for the threads.

#ifndef PLUCK_KERNELS_INTERNAL_RANKS_RANK_PLAN_H_
#define PLUCK_KERNELS_INTERNAL_RANKS_RANK_PLAN_H_

#include <cstdint>
#include <string>

#include "pluck/dispatch/tasks.h"
#include "pluck/kernels/internal/ranks/ranking.h"

namespace pluck::internal {

enum class RankWay : uint8_t {
  kAcrossRows,  // Each lane of a vector follows a row. For a small k.
  kBestOfRows,  // For a k of 1.
  kCandidates,  // Elements that reach a bar are listed: see selector.h.
};

inline constexpr const char* kRankWayNames[] = {"across rows", "best of rows",
                                                "candidates"};

// The sizes that a Selector works with.
struct SelectorSizes {
  int64_t group = 4;   // The elements that one maximum stands for.
  int64_t maxima = 0;  // The most at a time, or 0 if no bar is estimated.
  int64_t full = 0;    // With this many candidates, the worst are dropped.
  int64_t capacity = 0;
};

struct RankPlan {
  RankWay way = RankWay::kCandidates;
  int64_t tile_rows = 1;  // At most.
  // If not 0, this many elements of each row of a tile at a time are first
  // copied to a buffer, in the layout that the loops need.
  int64_t staged = 0;
  bool prefetches = false;
  int64_t segments = 1;
  SelectorSizes selector = {};
  int64_t tasks = 1;
};

// The positions in a segment fit in int32.
inline constexpr int64_t kLongestSegment = int64_t{1} << 30;

inline constexpr int64_t kMostDirectRows = 64;

// Whether the call is so small that one run of RankWay::kBestOfRows, with no
// plan, is the fastest.
inline bool IsDirect(const Ranking& r) {
  constexpr int64_t kMostElements = 16 << 10;
  const int64_t rows = r.rows.size();
  return r.k == 1 && r.stride == r.width && r.rows.rank() == 1 &&
         rows <= kMostDirectRows && r.length <= kMostElements &&
         rows * r.length <= kMostElements;
}

// `lanes` is the number of keys in a vector.
RankPlan PlanRanks(const Ranking& ranking, int64_t lanes,
                   const Resources& resources);

// The tiles that each line of the rows is cut into.
inline int64_t TilesInLine(const Ranking& ranking, const RankPlan& plan) {
  return DivideUp(ranking.rows.line().size, plan.tile_rows);
}

// "candidates, bar from maxima, 4 segments, 4 tasks".
std::string ToString(const RankPlan& plan);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_RANKS_RANK_PLAN_H_
