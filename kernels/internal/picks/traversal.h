// Resolves picks a block at a time, and hands the blocks to a sink.
//
// A block is on its task's stack, so there is no scratch, and the index that
// was checked is the index that is used.

#ifndef PLUCK_KERNELS_INTERNAL_PICKS_TRAVERSAL_H_
#define PLUCK_KERNELS_INTERNAL_PICKS_TRAVERSAL_H_

#include <algorithm>
#include <cstdint>
#include <optional>

#include "absl/functional/function_ref.h"
#include "pluck/kernels/internal/layout/addressing.h"
#include "pluck/kernels/internal/picks/picks.h"
#include "pluck/kernels/internal/picks/sink.h"
#include "pluck/kernels/internal/picks/table_prefetch.h"
#include "pluck/kernels/internal/picks/visit_order.h"

namespace pluck::internal {

// The picks [first, last) of `slabs` slabs, from number `slab` on.
struct Region {
  int64_t slab;
  int64_t slabs;
  int64_t first;
  int64_t last;
};

// Cuts the rows [begin, end) of the output into at most three regions: the end
// of a slab, whole slabs, and the start of a slab. Calls visit(region) for
// each, until it returns a bad index.
template <typename Visit>
std::optional<BadIndex> ForEachRegion(const Addressing& rows, int64_t begin,
                                      int64_t end, const Visit& visit) {
  const int64_t picks = rows.picks;
  if (begin == 0 && end == rows.out_rows()) {
    return visit(Region{0, rows.slabs.size(), 0, picks});
  }
  while (begin < end) {
    const int64_t slab = begin / picks;
    const int64_t first = begin - slab * picks;
    const int64_t last = std::min(picks, end - slab * picks);
    const int64_t slabs = last - first == picks ? (end - begin) / picks : 1;
    if (auto bad = visit(Region{slab, slabs, first, last})) return bad;
    begin += slabs * (last - first);
  }
  return std::nullopt;
}

// All tasks share one traverser. Each method stops at the first bad index, and
// returns it.
class Traverser {
 public:
  // `data` is only prefetched from.
  Traverser(int64_t target, const VisitOrder& plan, const Addressing& rows,
            const Picks& picks, const Sink& sink, const void* data)
      : target_(target),
        plan_(plan),
        rows_(rows),
        picks_(picks),
        sink_(sink),
        tables_(plan, rows, data) {}

  // Hands the sink every row of the region. Those of each slab come in order.
  [[nodiscard]] std::optional<BadIndex> Visit(const Region& region) const {
    return region.slabs > 1 && rows_.picks <= plan_.block_rows
               ? BySlabGroups(region)
               : ByBlocks(region);
  }

  // For the rows [begin, end) of the output, when a loop can take them straight
  // from their indices. take(row, end) does so until an index is outside its
  // axis, and returns that row. The sink gets the next picks from there. If the
  // loop keeps stopping, the sink gets more of them each time.
  [[nodiscard]] std::optional<BadIndex> VisitWhereStopped(
      int64_t begin, int64_t end,
      absl::FunctionRef<int64_t(int64_t, int64_t)> take) const;

  // For the elements [begin, end) of the output, which go to `parts`.
  [[nodiscard]] std::optional<BadIndex> ByPartsOfRows(const PartSink& parts,
                                                      int64_t begin,
                                                      int64_t end) const;

 private:
  // Applies each block of picks to a tile of slabs.
  [[nodiscard]] std::optional<BadIndex> ByBlocks(const Region& region) const;

  // For whole slabs whose picks fit in one block.
  [[nodiscard]] std::optional<BadIndex> BySlabGroups(
      const Region& region) const;

  const int64_t target_;
  const VisitOrder& plan_;
  const Addressing& rows_;
  const Picks& picks_;
  const Sink& sink_;
  const TablePrefetch tables_;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_PICKS_TRAVERSAL_H_
