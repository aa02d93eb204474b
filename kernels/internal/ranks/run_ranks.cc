#include "pluck/kernels/internal/ranks/run_ranks.h"

#include <algorithm>

#include "pluck/base/status.h"
#include "pluck/kernels/internal/layout/float_mode.h"
#include "pluck/kernels/internal/layout/stack_array.h"

namespace pluck::internal {

namespace {

// A task that needs more scratch than this gets it from the allocator.
constexpr int64_t kMostStackBytes = 40 << 10;

// Where part `i` starts when `total` is cut evenly into `parts`.
int64_t CutAt(int64_t total, int64_t parts, int64_t i) {
  return total / parts * i + std::min(i, total % parts);
}

// Calls receive(segment, rows) for every job.
template <typename Key, typename Receive>
absl::Status RunJobs(const Context& context, const Ranking& ranking,
                     const RankPlan& plan, const Receive& receive) {
  const int64_t target = TargetOf(context);
  Scratch needed;
  const TileRanker<Key> measured(target, ranking, plan, needed);
  const int64_t bytes = needed.bytes();
  ScratchBlock heap;
  if (bytes > kMostStackBytes) {
    PLUCK_RETURN_IF_ERROR(heap.Allocate(context, plan.tasks, bytes));
  }
  const int64_t line = ranking.rows.line().size;
  const int64_t tiles = TilesInLine(ranking, plan);
  const int64_t jobs = ranking.rows.size() / line * tiles * plan.segments;
  ForEachRange(context, plan.tasks, plan.tasks, 1, [&](int64_t task, int64_t) {
    PLUCK_STACK_ARRAY(uint8_t, stack, bytes > kMostStackBytes ? 0 : bytes);
    Scratch scratch(bytes > kMostStackBytes ? heap.As<uint8_t>() + task * bytes
                                            : stack);
    const TileRanker<Key> ranker(target, ranking, plan, scratch);
    const DefaultFloatMode mode;
    const int64_t end = CutAt(jobs, plan.tasks, task + 1);
    for (int64_t job = CutAt(jobs, plan.tasks, task); job < end; ++job) {
      const int64_t segment = job % plan.segments;
      const int64_t tile = job / plan.segments;
      const int64_t row = CutAt(line, tiles, tile % tiles);
      const int64_t first = CutAt(ranking.length, plan.segments, segment);
      ranker.Run({tile / tiles * line + row,
                  CutAt(line, tiles, tile % tiles + 1) - row, first,
                  CutAt(ranking.length, plan.segments, segment + 1) - first},
                 [&](const RankedRows<Key>& rows) { receive(segment, rows); });
    }
  });
  return absl::OkStatus();
}

// Lists the best of every segment, and then selects from each row's list. Equal
// keys are in the order of their positions there.
template <typename Key>
absl::Status RunSegments(const Context& context, const Ranking& ranking,
                         const RankPlan& plan, const RankReceiver& receive) {
  // Segments are shorter than k only if all of them are kept.
  const auto start_of = [&](int64_t segment) {
    return std::min(segment * ranking.k,
                    CutAt(ranking.length, plan.segments, segment));
  };
  const int64_t count = start_of(plan.segments);
  const int64_t pitch = count + kSpill / int64_t{sizeof(int64_t)};
  ScratchBlock lists;
  PLUCK_RETURN_IF_ERROR(
      lists.Allocate(context, ranking.rows.size(), pitch * 8));
  auto* const positions = lists.As<int64_t>();
  PLUCK_RETURN_IF_ERROR(RunJobs<Key>(
      context, ranking, plan,
      [&](int64_t segment, const RankedRows<Key>& found) {
        const int64_t ranks = start_of(segment + 1) - start_of(segment);
        for (int64_t i = 0; i < found.rows; ++i) {
          int64_t* const to =
              positions + (found.first_row + i) * pitch + start_of(segment);
          for (int64_t rank = 0; rank < ranks; ++rank) {
            to[rank] =
                found.origin +
                found.positions[i * found.row_step + rank * found.rank_step];
          }
        }
      }));

  SelectorSizes sizes;
  sizes.capacity = count;
  const auto merge = [&](Scratch& scratch, int64_t rows) {
    auto* const keys = scratch.Take<int64_t>(count);
    const Selection<int64_t> selection(TargetOf(context), ranking, sizes,
                                       /*prefetches=*/false, scratch);
    for (int64_t row = 0; row < rows; ++row) {
      KeyList<int64_t> list = {keys, positions + row * pitch,
                               static_cast<size_t>(count)};
      const uint8_t* const first = ranking.data + ranking.rows.Offset(row);
      for (int64_t i = 0; i < count; ++i)
        keys[i] = KeyOf(ranking.rule, ranking.width,
                        first + list.positions[i] * ranking.stride);
      receive(RankedRows<int64_t>{row, 1, 0, selection.Finish(list, ranking.k),
                                  0, 1});
    }
  };
  Scratch needed;
  merge(needed, 0);
  ScratchBlock room;
  PLUCK_RETURN_IF_ERROR(room.Allocate(context, 1, needed.bytes()));
  Scratch scratch(room.As<void>());
  merge(scratch, ranking.rows.size());
  return absl::OkStatus();
}

template <typename Key>
absl::Status RankWithKeys(Call& call, const Ranking& ranking,
                          const RankReceiver& receive) {
  const RankLoops<Key>& loops = GetRankLoops<Key>(TargetOf(call.context));
  const auto lanes = static_cast<int64_t>(loops.lanes);
  if (const StridedLayout::Dim line = ranking.rows.line(); IsDirect(ranking)) {
    call.Note(RankPlan{RankWay::kBestOfRows});
    Key positions[kMostDirectRows];
    const DefaultFloatMode mode;
    loops.of[static_cast<int>(ranking.rule.kind)][Log2(ranking.width)]
        .best_of_rows(ranking.rule,
                      {ranking.data, static_cast<size_t>(line.size),
                       static_cast<size_t>(ranking.length), line.stride},
                      positions);
    receive(RankedRows<Key>{0, line.size, 0, positions, 1, 0});
    return absl::OkStatus();
  }
  const RankPlan plan = PlanRanks(ranking, lanes, call.resources);
  call.Note(plan);
  if (plan.segments > 1)
    return RunSegments<Key>(call.context, ranking, plan, receive);
  return RunJobs<Key>(
      call.context, ranking, plan,
      [&](int64_t /*segment*/, const RankedRows<Key>& rows) { receive(rows); });
}

}  // namespace

absl::Status PlanAndRank(Call& call, const Ranking& ranking,
                         const RankReceiver& receive) {
  return ranking.width == 8 ? RankWithKeys<int64_t>(call, ranking, receive)
                            : RankWithKeys<int32_t>(call, ranking, receive);
}

}  // namespace pluck::internal
