#include "pluck/kernels/internal/scatter/run_scatter.h"

#include <optional>

#include "pluck/kernels/internal/layout/float_mode.h"
#include "pluck/kernels/internal/layout/offset_pattern.h"
#include "pluck/kernels/internal/picks/traversal.h"

namespace pluck::internal {
namespace {

// The part of each batch that one task applies.
struct Share {
  Columns columns;
  std::optional<int> half = std::nullopt;
};

// Pairs each row that a traversal picks with its update. Each task has its own.
class ScatterSink final : public Sink {
 public:
  ScatterSink(int64_t target, const ScatterPlan& plan,
              const RowUpdater& updater, const OffsetPattern& update_rows,
              const Share& share)
      : loops_(GetUpdateLoops(target)),
        plan_(plan),
        updater_(updater),
        update_rows_(update_rows),
        share_(share) {}

  void TakeRows(const RowBatch& batch) const override {
    const bool drops =
        batch.fills != nullptr &&
        std::any_of(batch.fills, batch.fills + DivideUp(batch.count, 64),
                    [](uint64_t word) { return word != 0; });
    if (drops || share_.half) return TakeSomeRows(batch, drops);
    ForEachRun(batch, [&](const OffsetPairs& pairs, int64_t /*done*/) {
      updater_.Update(pairs, share_.columns);
    });
  }

 private:
  // Calls visit(pairs, done) for each part of the batch, after `done` rows.
  template <typename Visit>
  void ForEachRun(const RowBatch& batch, const Visit& visit) const {
    const int64_t elements = updater_.all_columns().count;
    update_rows_.ForEachRun(
        elements == 1 ? batch.out_element : batch.out_element / elements,
        batch.count,
        [&](int64_t base, int64_t start, int64_t done, int64_t length) {
          visit({batch.base, batch.offsets + done, base,
                 update_rows_.offsets() + start, static_cast<size_t>(length)},
                done);
        });
  }

  // Lists the rows that are neither dropped nor another task's, and applies
  // those.
  [[gnu::noinline]] void TakeSomeRows(const RowBatch& batch, bool drops) const {
    PLUCK_STACK_ARRAY(int64_t, to, batch.count);
    PLUCK_STACK_ARRAY(int64_t, from, batch.count);
    size_t kept = 0;
    ForEachRun(batch, [&](OffsetPairs pairs, int64_t done) {
      if (drops)
        pairs =
            WithoutDropped(pairs, batch.fills, done, to + kept, from + kept);
      kept += share_.half
                  ? loops_.keep_half(pairs, plan_.stripe_shift, *share_.half,
                                     to + kept, from + kept)
                  : pairs.count;
    });
    updater_.Update({0, to, 0, from, kept}, share_.columns);
  }

  // Pair i is dropped if bit first + i is set.
  static OffsetPairs WithoutDropped(const OffsetPairs pairs,
                                    const uint64_t* dropped, size_t first,
                                    int64_t* to, int64_t* from) {
    size_t kept = 0;
    for (size_t i = 0, bit = first; i < pairs.count; ++i, ++bit) {
      to[kept] = pairs.to_base + pairs.to[i];
      from[kept] = pairs.from_base + pairs.from[i];
      kept += ~dropped[bit / 64] >> bit % 64 & 1;
    }
    return {0, to, 0, from, kept};
  }

  const UpdateLoops& loops_;
  const ScatterPlan& plan_;
  const RowUpdater& updater_;
  const OffsetPattern& update_rows_;
  const Share share_;
};

}  // namespace

void RunScatter(const Context& context, const ScatterPlan& plan,
                const Addressing& rows, const Picks& picks,
                const RowUpdater& updater, FirstBadIndex& first_bad,
                const DirectScatter* direct) {
  const int64_t target = TargetOf(context);
  const VisitOrder& order = plan.order;
  const OffsetPattern update_rows(updater.updates().rows);
  const auto run = [&](int64_t begin, int64_t end, const Share& share) {
    const DefaultFloatMode mode;
    const ScatterSink sink(target, plan, updater, update_rows, share);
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
                 [&](int64_t begin, int64_t end) { run(begin, end, {all}); });
  } else if (plan.ownership == Ownership::kColumns) {
    ForEachRange(context, order.tasks, all.count, order.grain,
                 [&](int64_t begin, int64_t end) {
                   run(0, rows.out_rows(), {{begin, end - begin}});
                 });
  } else {
    PLUCK_PRECONDITION(plan.ownership == Ownership::kHalves &&
                       order.tasks == 2);
    ForEachRange(context, 2, 2, 1, [&](int64_t half, int64_t /*end*/) {
      run(0, rows.out_rows(), {all, static_cast<int>(half)});
    });
  }
}

}  // namespace pluck::internal
