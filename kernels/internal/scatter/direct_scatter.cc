#include "pluck/kernels/internal/scatter/direct_scatter.h"

#include <algorithm>

#include "pluck/kernels/internal/layout/conversion.h"
#include "pluck/kernels/internal/picks/timed_prefetch.h"

namespace pluck::internal {

DirectScatter::DirectScatter(const Context& context, const ScatterPlan& plan,
                             const Addressing& rows, const IndexPicks& picks,
                             const RowLayout& updates,
                             const UpdateExtras* extras,
                             const MutableTensorView& destination)
    : target_(TargetOf(context)),
      extras_(extras),
      loop_(extras != nullptr ? nullptr
            : plan.converts
                ? ConversionOf(TargetOf(context), updates.type,
                               destination.type())
                      ->scatter[picks.index_bytes() == 8]
                : DirectLoopOf(TargetOf(context), TuningOf(context),
                               plan.arithmetic, rows.row_units(),
                               picks.axis().stride == rows.row_units(),
                               picks.index_bytes())),
      tuning_(TuningOf(context)),
      plan_(plan),
      rows_(rows),
      picks_(picks),
      updates_(updates),
      destination_(static_cast<uint8_t*>(destination.data())) {}

// There is one slab.
int64_t DirectScatter::ApplyPicked(int64_t row, int64_t end) const {
  const PickRuns run = picks_.RunsFrom(destination_, row, end - row);
  WeightedRows rows = {};
  rows.to = {run.table, run.indices, run.stride, run.limit - 1};
  extras_->Describe(row, rows);
  rows.count = run.count;
  rows.row_bytes = rows_.row_units();
  rows.lookahead = plan_.prefetch_rows;
  return row + static_cast<int64_t>(GetWeightedLoops(target_).For(
                   plan_.arithmetic.lane, rows_.width, rows_.row_units(),
                   picks_.index_bytes())(rows));
}

// Each call of the loop stays within a slab and a line of the updates.
int64_t DirectScatter::Apply(int64_t row, int64_t end) const {
  if (extras_ != nullptr) return ApplyPicked(row, end);
  const int64_t line = updates_.rows.line().size;
  while (row < end) {
    const int64_t pick = row % rows_.picks;
    PickRuns runs = picks_.RunsFrom(
        destination_ + rows_.slabs.Offset(row / rows_.picks), pick,
        std::min({end - row, rows_.picks - pick, line - row % line}));
    runs.lookahead = plan_.prefetch_rows;
    if (runs.lookahead != 0) runs.runs = 1;
    const int64_t row_bytes = rows_.row_units();
    runs.value_gap = rows_.row.size() * updates_.width - row_bytes;
    const size_t done = TakePicks(
        tuning_, runs, picks_.index_bytes(), row_bytes,
        const_cast<uint8_t*>(updates_.data + updates_.rows.Offset(row)),
        [&](const PickRuns& part, uint8_t* from) {
          return loop_(part, row_bytes, from);
        });
    row += static_cast<int64_t>(done);
    if (done < runs.size()) break;
  }
  return row;
}

}  // namespace pluck::internal
