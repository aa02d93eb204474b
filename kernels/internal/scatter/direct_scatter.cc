#include "pluck/kernels/internal/scatter/direct_scatter.h"

#include <algorithm>

#include "pluck/kernels/internal/layout/float_mode.h"

namespace pluck::internal {

void RunDirectScatter(const Context& context, const ScatterPlan& plan,
                      const Addressing& rows, const IndexPicks& picks,
                      const UpdateLayout& updates, void* destination,
                      FirstBadIndex& first_bad) {
  const UpdateLoops::Direct loop =
      GetElementUpdateLoops(TargetOf(context), plan.arithmetic.lane)
          .direct[static_cast<int>(plan.arithmetic.combine)][static_cast<int>(
              plan.arithmetic.lane)][picks.index_bytes() == 8];
  const StridedLayout& bases = picks.bases();
  const bool has_bases = !bases.IsLine(0);
  const int64_t base_run = has_bases ? bases.line().size : rows.picks;
  const int64_t update_run = updates.rows.line().size;
  const uint8_t* const indices = picks.IndexAt(0);

  // Each call of the loop stays within a line of the bases and of the updates.
  const auto run = [&](int64_t row, int64_t end) {
    const DefaultFloatMode mode;
    while (row < end) {
      const int64_t pick = row % rows.picks;
      const int64_t count = std::min({end - row, base_run - pick % base_run,
                                      update_run - row % update_run});
      int64_t bad_value = 0;
      const int64_t done = loop(
          {static_cast<uint8_t*>(destination) +
               rows.slabs.Offset(row / rows.picks) +
               (has_bases ? bases.Offset(pick) : 0),
           picks.axis().size, indices + pick * picks.index_bytes(),
           updates.data + updates.rows.Offset(row), count, plan.prefetch_rows},
          bad_value);
      if (done < count)
        return first_bad.Offer(BadIndex{pick + done, bad_value});
      row += count;
    }
  };
  ForEachRange(context, plan.order.tasks, rows.out_rows(), plan.order.grain,
               run);
}

}  // namespace pluck::internal
