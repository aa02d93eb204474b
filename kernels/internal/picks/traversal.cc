#include "pluck/kernels/internal/picks/traversal.h"

#include <iterator>

#include "pluck/base/precondition.h"
#include "pluck/kernels/internal/layout/offset_pattern.h"
#include "pluck/kernels/internal/simd/index_loops.h"

namespace pluck::internal {

std::optional<BadIndex> Traverser::VisitWhereStopped(
    int64_t begin, int64_t end,
    absl::FunctionRef<int64_t(int64_t, int64_t)> take) const {
  constexpr int64_t kMostBlocks = 64;
  for (int64_t blocks = 1; begin < end;) {
    const int64_t stop = take(begin, end);
    if (stop == end) break;
    blocks =
        stop - begin < plan_.block_rows ? std::min(2 * blocks, kMostBlocks) : 1;
    begin = std::min(end, stop + blocks * plan_.block_rows);
    const auto visit = [&](const Region& region) { return Visit(region); };
    if (auto bad = ForEachRegion(rows_, stop, begin, visit)) return bad;
  }
  return std::nullopt;
}

std::optional<BadIndex> Traverser::ByBlocks(const Region& region) const {
  const int64_t lookahead = plan_.prefetch_rows;
  const int64_t end = region.slab + region.slabs;
  PLUCK_BLOCK(block, std::min(plan_.block_rows, region.last - region.first) +
                         lookahead);
  for (int64_t tile = region.slab; tile < end; tile += plan_.tile_slabs) {
    const int64_t slabs = std::min(plan_.tile_slabs, end - tile);
    for (int64_t pick = region.first; pick < region.last;
         pick += plan_.block_rows) {
      const int64_t count = std::min(plan_.block_rows, region.last - pick);
      const int64_t known = std::min(count + lookahead, region.last - pick);
      if (auto bad = picks_.Resolve(pick, known, block)) return bad;
      std::fill(block.offsets + known, block.offsets + count + lookahead,
                block.offsets[known - 1]);
      PrefetchRange next_indices = {};
      if (pick + count < region.last) {
        next_indices = picks_.MemoryOf(pick + known + count, count);
      }
      rows_.slabs.ForEachLine(
          tile, slabs, [&](int64_t base, int64_t done, int64_t length) {
            for (int64_t s = 0; s < length; ++s, next_indices = {}) {
              const int64_t out_row = (tile + done + s) * rows_.picks + pick;
              const int64_t out_element = out_row * rows_.row.size();
              sink_.TakeRows({base + s * rows_.slabs.line().stride,
                              block.offsets, count, out_element, next_indices,
                              tables_.During(out_row, count),
                              plan_.fills ? block.fills : nullptr});
            }
            return true;
          });
    }
  }
  return std::nullopt;
}

// With picks at 8 and 0, and slabs 12 bytes apart, a group of three slabs has
// the offsets 8 0 20 12 32 24. They serve every group, from another base.
std::optional<BadIndex> Traverser::BySlabGroups(const Region& region) const {
  const int64_t picks = rows_.picks;
  PLUCK_PRECONDITION(region.last - region.first == picks &&
                     plan_.group_slabs >= 1 &&
                     plan_.group_slabs * picks <= kMaxBlockRows);
  PLUCK_BLOCK(block, picks);
  if (auto bad = picks_.Resolve(0, picks, block)) return bad;
  const OffsetPattern slabs(rows_.slabs, plan_.group_slabs);
  const int64_t size = slabs.size() * picks;
  PLUCK_BLOCK(group, size + plan_.prefetch_rows);
  GetIndexLoops(target_).add_all_pairs(slabs.offsets(), slabs.size(),
                                       block.offsets, picks, group.offsets);
  // The offsets past the group are guesses, which are only prefetched. Their
  // sums may wrap.
  for (int64_t i = 0; i < plan_.prefetch_rows; ++i) {
    group.offsets[size + i] = static_cast<int64_t>(
        static_cast<uint64_t>(group.offsets[i]) + slabs.advance());
  }
  // Every slab has the same fills, so these serve a run that starts anywhere.
  if (plan_.fills) {
    std::fill(std::begin(group.fills), std::end(group.fills), 0);
    for (int64_t i = 0; i < size; ++i) {
      const int64_t pick = i % picks;
      group.fills[i / 64] |= (block.fills[pick / 64] >> pick % 64 & 1)
                             << i % 64;
    }
  }
  slabs.ForEachRun(
      region.slab, region.slabs,
      [&](int64_t base, int64_t start, int64_t done, int64_t length) {
        const int64_t out_row = (region.slab + done) * picks;
        sink_.TakeRows({base,
                        group.offsets + start * picks,
                        length * picks,
                        out_row * rows_.row.size(),
                        {},
                        tables_.During(out_row, length * picks),
                        plan_.fills ? group.fills : nullptr});
      });
  return std::nullopt;
}

std::optional<BadIndex> Traverser::ByPartsOfRows(const PartSink& parts,
                                                 int64_t begin,
                                                 int64_t end) const {
  const int64_t length = rows_.row.size();
  PLUCK_BLOCK(block, 1);
  while (begin < end) {
    const int64_t out_row = begin / length;
    const int64_t first = begin - out_row * length;
    const int64_t count = std::min(length - first, end - begin);
    if (auto bad = picks_.Resolve(out_row % rows_.picks, 1, block)) return bad;
    if (plan_.fills && block.fills[0] != 0) {
      parts.Fill(begin, count);
    } else {
      parts.TakePart(
          rows_.slabs.Offset(out_row / rows_.picks) + block.offsets[0], first,
          count, begin);
    }
    begin += count;
  }
  return std::nullopt;
}

}  // namespace pluck::internal
