#include "pluck/kernels/internal/ranks/rank_plan.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "absl/numeric/bits.h"
#include "absl/strings/str_cat.h"
#include "pluck/kernels/internal/layout/plan_text.h"

namespace pluck::internal {

namespace {

// The results of a tile wait in a buffer of about this many keys.
constexpr int64_t kTileKeys = 1024;

// Across rows, each element costs a step for each rank, shared among the lanes.
// A row by itself has a fixed cost, of about this many such steps.
constexpr int64_t kStepsForARow = 48;

// A smaller input may be in a cache, where prefetching only costs instructions.
constexpr double kLeastPrefetchedBytes = 8 << 20;

int64_t RoundUp(int64_t count, int64_t multiple) {
  return DivideUp(count, multiple) * multiple;
}

// Each step fills in some fields of the plan, and reads only fields that
// earlier steps have set.
class Planner {
 public:
  Planner(const Ranking& ranking, int64_t lanes, const Resources& resources)
      : r_(ranking),
        lanes_(lanes),
        resources_(resources),
        tuning_(resources.tuning),
        line_(ranking.rows.line()) {}

  RankPlan Plan() {
    SuitsAcrossRows() ? PlanAcrossRows() : PlanRowByRow();
    const double bytes = static_cast<double>(r_.rows.size()) *
                         static_cast<double>(r_.length * r_.width);
    plan_.prefetches = plan_.staged == 0 && bytes > kLeastPrefetchedBytes;
    ChooseTasks();
    if (plan_.way == RankWay::kCandidates) SizeSelector();
    return plan_;
  }

 private:
  bool AreSideBySide() const { return line_.stride == r_.width; }

  bool SuitsAcrossRows() const {
    constexpr int64_t kMostRanks = 32;
    if (line_.size < lanes_ || r_.k > kMostRanks) return false;
    // Early in a long row nearly every vector has an element to insert.
    if (AreSideBySide())
      return r_.k <= 2 * lanes_ || r_.length <= 4 * r_.k ||
             r_.length >= 8 * r_.k * r_.k;
    const bool has_own_loop = r_.k == 1 && r_.stride == r_.width;
    if (has_own_loop) return r_.length * r_.width < 2 * lanes_ * KeyBytes();
    return r_.length <= 128 &&
           r_.length * (r_.k + 2) <= kStepsForARow * lanes_ / 2;
  }

  int64_t KeyBytes() const { return std::max<int64_t>(r_.width, 4); }

  // Tiles are of even size, so each has at least half of `tile_rows`.
  void PlanAcrossRows() {
    plan_.way = RankWay::kAcrossRows;
    int64_t rows = (AreSideBySide() && r_.k > 1 ? 2 : 1) * kTileKeys / r_.k;
    if (!AreSideBySide()) {
      plan_.staged = r_.length;
      rows = std::min(rows, kTileKeys * 8 / (r_.length * r_.width));
    }
    plan_.tile_rows =
        std::min(line_.size, RoundUp(std::max(rows, 2 * lanes_), lanes_));
  }

  void PlanRowByRow() {
    constexpr int64_t kMostRows = 256;
    plan_.tile_rows =
        std::clamp<int64_t>(16 * kTileKeys / r_.length, 1, kMostRows);
    if (r_.stride != r_.width) {
      // Rows that share cache lines are copied together.
      const int64_t sharing =
          std::abs(line_.stride) < std::abs(r_.stride)
              ? kCacheLine / std::max(std::abs(line_.stride), r_.width)
              : 1;
      plan_.tile_rows = std::clamp<int64_t>(sharing, 1, line_.size);
      plan_.staged = std::clamp<int64_t>(
          tuning_.tile_bytes / 2 / (plan_.tile_rows * r_.width), 1, r_.length);
    }
    const bool is_whole = plan_.staged == 0 || plan_.staged == r_.length;
    if (r_.k == 1 && is_whole) plan_.way = RankWay::kBestOfRows;
    plan_.tile_rows = std::min(plan_.tile_rows, line_.size);
  }

  // The bytes of memory traffic that take as long as the call.
  double Traffic() const {
    const double for_a_rank = r_.sorted ? 256 : 64;
    const double for_an_element =
        static_cast<double>(r_.width) * (plan_.staged != 0 ? 3 : 0.75);
    return static_cast<double>(r_.rows.size()) *
           (static_cast<double>(r_.length) * for_an_element +
            (plan_.way == RankWay::kCandidates
                 ? 1024 + static_cast<double>(r_.k) * for_a_rank
                 : 32 * static_cast<double>(r_.k)));
  }

  void ChooseTasks() {
    const int64_t tiles = r_.rows.size() / line_.size * TilesInLine(r_, plan_);
    const int64_t wanted = CountTasks(resources_, Traffic(), INT64_MAX);
    const int64_t threads =
        wanted == 1 ? 1 : std::min(wanted, resources_.threads());
    // Each segment finds k of its own, so it must be much longer than that.
    constexpr int64_t kShortest = 128;
    const bool can_split =
        plan_.way != RankWay::kAcrossRows || plan_.staged == 0;
    if (can_split && tiles % threads != 0 && tiles < 4 * threads) {
      // This many segments share the jobs evenly, or nearly so.
      const int64_t even = std::min(threads / std::gcd(threads, tiles),
                                    DivideUp(4 * threads, tiles));
      plan_.segments =
          std::clamp<int64_t>(r_.length / (kShortest * r_.k), 1, even);
    }
    plan_.segments =
        std::max(plan_.segments, DivideUp(r_.length, kLongestSegment));
    // Each task has scratch of its own.
    const bool needs_much = plan_.staged > kTileKeys || r_.k > kTileKeys;
    plan_.tasks =
        std::min(needs_much ? threads : wanted, tiles * plan_.segments);
  }

  void SizeSelector() {
    SelectorSizes& sizes = plan_.selector;
    const int64_t length = DivideUp(r_.length, plan_.segments);
    const int64_t at_once =
        plan_.staged != 0 ? std::min(length, plan_.staged) : length;
    // Larger groups make fewer maxima, but more elements are read twice. The
    // sum of those costs is least near a third of this square root.
    const int halved_log =
        absl::bit_width(static_cast<uint64_t>(length / r_.k)) / 2;
    sizes.group = std::clamp<int64_t>((int64_t{1} << halved_log) / 2, 4, 64);
    const int64_t block = sizes.group * lanes_;
    const int64_t most = std::max(4 * r_.k, 16 * kTileKeys / KeyBytes());
    sizes.maxima = std::min(RoundUp(most, lanes_), at_once / block * lanes_);
    if (2 * sizes.maxima < 3 * r_.k && length == at_once) sizes.maxima = 0;
    sizes.full = 2 * r_.k + 256;
    sizes.capacity = std::min(length, sizes.full + block + lanes_);
  }

  const Ranking& r_;
  const int64_t lanes_;
  const Resources& resources_;
  const Tuning& tuning_;
  const StridedLayout::Dim line_;
  RankPlan plan_;
};

}  // namespace

RankPlan PlanRanks(const Ranking& ranking, int64_t lanes,
                   const Resources& resources) {
  return Planner(ranking, lanes, resources).Plan();
}

std::string ToString(const RankPlan& plan) {
  return absl::StrCat(NameIn(kRankWayNames, plan.way),
                      plan.staged != 0 ? ", staged rows" : "",
                      plan.selector.maxima != 0 ? ", bar from maxima" : "",
                      plan.segments > 1 ? ", segments of rows, " : ", ",
                      Counted(plan.tasks, "task"));
}

}  // namespace pluck::internal
