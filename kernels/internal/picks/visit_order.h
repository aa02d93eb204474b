// How a traversal visits picks and slabs, and how tasks share them. The plans
// of gathers, scatters and bags each have one.

#ifndef PLUCK_KERNELS_INTERNAL_PICKS_VISIT_ORDER_H_
#define PLUCK_KERNELS_INTERNAL_PICKS_VISIT_ORDER_H_

#include <cstdint>

#include "pluck/dispatch/tuning.h"
#include "pluck/kernels/internal/layout/addressing.h"

namespace pluck::internal {

struct VisitOrder {
  bool fills = false;  // Whether picks may be marked: see Block::fills.

  // How far ahead to prefetch picked rows, and how far ahead to prefetch whole
  // tables in order. 0 turns that prefetch off.
  int64_t prefetch_rows = 0;
  int64_t prefetch_table_bytes = 0;

  int64_t block_rows = 1;  // The picks that are resolved at a time.
  int64_t tile_slabs = 1;  // The slabs that each block is applied to.
  // If all the picks fit in one block, the slabs that share one list of
  // offsets.
  int64_t group_slabs = 1;

  // Tasks start at multiples of `grain` rows, unless the plan says otherwise.
  int64_t tasks = 1;
  int64_t grain = 1;
};

// The best `group_slabs` for these rows.
int64_t SlabsInGroup(const Addressing& rows, const Tuning& tuning);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_PICKS_VISIT_ORDER_H_
