// Carries out a scatter whose plan is `direct`: each index is checked and its
// row updated in one step, with no block of offsets between them.

#ifndef PLUCK_KERNELS_INTERNAL_SCATTER_DIRECT_SCATTER_H_
#define PLUCK_KERNELS_INTERNAL_SCATTER_DIRECT_SCATTER_H_

#include <cstdint>

#include "pluck/dispatch/context.h"
#include "pluck/kernels/internal/layout/addressing.h"
#include "pluck/kernels/internal/layout/row_layout.h"
#include "pluck/kernels/internal/picks/index_picks.h"
#include "pluck/kernels/internal/scatter/scatter_plan.h"
#include "pluck/kernels/internal/scatter/update_extras.h"

namespace pluck::internal {

// All tasks share one.
class DirectScatter {
 public:
  DirectScatter(const Context& context, const ScatterPlan& plan,
                const Addressing& rows, const IndexPicks& picks,
                const RowLayout& updates, const UpdateExtras* extras,
                const MutableTensorView& destination);

  // Applies the updates [row, end) in order, until an index is outside its
  // axis. Returns the first update that it has not applied.
  int64_t Apply(int64_t row, int64_t end) const;

 private:
  int64_t ApplyPicked(int64_t row, int64_t end) const;

  const int64_t target_;
  const UpdateExtras* const extras_;  // May be null.
  const PickLoop loop_;               // Null with extras.
  const Tuning& tuning_;
  const ScatterPlan& plan_;
  const Addressing& rows_;
  const IndexPicks& picks_;
  const RowLayout& updates_;
  uint8_t* const destination_;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SCATTER_DIRECT_SCATTER_H_
