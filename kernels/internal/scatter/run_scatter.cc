#include "pluck/kernels/internal/scatter/run_scatter.h"

#include <algorithm>

#include "pluck/kernels/internal/layout/float_mode.h"
#include "pluck/kernels/internal/layout/offset_pattern.h"
#include "pluck/kernels/internal/picks/traversal.h"

namespace pluck::internal {
namespace {

// Pairs each row that a traversal picks with its update. Each task has its own.
class ScatterSink final : public Sink {
 public:
  // `extras` may be null.
  ScatterSink(int64_t target, const Addressing& rows, const RowUpdater& updater,
              const OffsetPattern& update_rows, const UpdateExtras* extras,
              Columns columns)
      : target_(target),
        rows_(rows),
        updater_(updater),
        update_rows_(update_rows),
        extras_(extras),
        columns_(columns) {}

  void TakeRows(const RowBatch& batch) const override {
    const int64_t elements = rows_.row.size();
    const int64_t first =
        elements == 1 ? batch.out_element : batch.out_element / elements;
    const bool drops =
        batch.fills != nullptr &&
        std::any_of(batch.fills, batch.fills + DivideUp(batch.count, 64),
                    [](uint64_t word) { return word != 0; });
    if (drops || extras_ != nullptr) return TakeListedRows(batch, first, drops);
    update_rows_.ForEachRun(
        first, batch.count,
        [&](int64_t base, int64_t start, int64_t done, int64_t length) {
          updater_.Update(
              {batch.base, batch.offsets + done, base,
               update_rows_.offsets() + start, static_cast<size_t>(length)},
              columns_);
        });
  }

 private:
  // With extras, a batch is within one slab.
  [[gnu::noinline]] void TakeListedRows(const RowBatch& batch, int64_t first,
                                        bool drops) const {
    const bool has_weights = extras_ != nullptr && extras_->has_weights();
    PLUCK_BLOCK(from, batch.count);
    PLUCK_STACK_ARRAY(uint64_t, weights, has_weights ? batch.count : 0);
    PLUCK_STACK_ARRAY(int64_t, to, drops ? batch.count : 0);
    ListUpdates(target_, update_rows_, extras_, first, first % rows_.picks,
                batch.count, from, weights);
    size_t kept = drops ? 0 : batch.count;
    for (int64_t i = 0; drops && i < batch.count; ++i) {
      to[kept] = batch.offsets[i];
      from.offsets[kept] = from.offsets[i];
      if (has_weights) weights[kept] = weights[i];
      kept += ~batch.fills[i / 64] >> i % 64 & 1;
    }
    const OffsetPairs pairs = {batch.base, drops ? to : batch.offsets, 0,
                               from.offsets, kept};
    has_weights ? updater_.UpdateWeighted(pairs, weights, columns_)
                : updater_.Update(pairs, columns_);
  }

  const int64_t target_;
  const Addressing& rows_;
  const RowUpdater& updater_;
  const OffsetPattern& update_rows_;
  const UpdateExtras* const extras_;
  const Columns columns_;
};

}  // namespace

void RunScatter(const Context& context, const ScatterPlan& plan,
                const Addressing& rows, const Picks& picks,
                const RowUpdater& updater, const UpdateExtras* extras,
                FirstBadIndex& first_bad, const DirectScatter* direct) {
  const int64_t target = TargetOf(context);
  const VisitOrder& order = plan.order;
  const OffsetPattern update_rows(updater.updates().rows);
  const auto run = [&](int64_t begin, int64_t end, Columns columns) {
    const DefaultFloatMode mode;
    const ScatterSink sink(target, rows, updater, update_rows, extras, columns);
    const Traverser traverser(target, order, rows, picks, sink, nullptr);
    if (direct != nullptr) {
      return first_bad.Offer(traverser.VisitWhereStopped(
          begin, end,
          [&](int64_t row, int64_t last) { return direct->Apply(row, last); }));
    }
    first_bad.Offer(ForEachRegion(rows, begin, end, [&](const Region& region) {
      return traverser.Visit(region);
    }));
  };
  const Columns all = updater.all_columns();
  if (plan.ownership == Ownership::kRanges) {
    ForEachRange(context, order.tasks, rows.out_rows(), order.grain,
                 [&](int64_t begin, int64_t end) { run(begin, end, all); });
  } else {
    PLUCK_PRECONDITION(plan.ownership == Ownership::kColumns);
    ForEachRange(context, order.tasks, all.count, order.grain,
                 [&](int64_t begin, int64_t end) {
                   run(0, rows.out_rows(), {begin, end - begin});
                 });
  }
}

}  // namespace pluck::internal
