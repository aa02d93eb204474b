#include "pluck/kernels/internal/bags/run_bags.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "pluck/kernels/internal/layout/float_mode.h"
#include "pluck/kernels/internal/layout/stack_array.h"
#include "pluck/kernels/internal/picks/traversal.h"

namespace pluck::internal {

namespace {

// The ends of a task's bags, read a few at a time.
class EndQueue {
 public:
  static constexpr int64_t kMostEnds = 256;

  // `room` holds kMostEnds ends, or one for each bag of the panel if that is
  // fewer.
  EndQueue(const BagBounds& bounds, const Panel& panel, int64_t first_pick,
           int64_t* room)
      : bounds_(bounds),
        next_bag_(panel.first_bag),
        end_bag_(panel.first_bag + panel.bags),
        least_(first_pick),
        most_(first_pick + panel.picks),
        room_(room) {}

  // Removes and returns some of the next ends that are at most `last`. The
  // result is empty only if no such end is left.
  absl::Span<int64_t> TakeUpTo(int64_t last) {
    if (waiting_.empty() && next_bag_ < end_bag_) {
      const int64_t count = std::min(kMostEnds, end_bag_ - next_bag_);
      bounds_.ReadEnds(next_bag_, count, least_, most_, room_);
      waiting_ = absl::MakeSpan(room_, count);
      next_bag_ += count;
      least_ = waiting_.back();
    }
    const auto taken = waiting_.first(
        std::upper_bound(waiting_.begin(), waiting_.end(), last) -
        waiting_.begin());
    waiting_.remove_prefix(taken.size());
    return taken;
  }

 private:
  const BagBounds& bounds_;
  int64_t next_bag_;
  const int64_t end_bag_;
  int64_t least_;
  const int64_t most_;
  int64_t* const room_;
  absl::Span<int64_t> waiting_;
};

// Gives each block of picks to a reducer, with its weights and the ends of its
// bags, and without its padding. Each panel of each task has its own.
class BagSink final : public Sink {
 public:
  BagSink(const Reducing& call, const BagInputs& inputs, EndQueue& ends,
          BagReducer& reducer)
      : call_(call),
        inputs_(inputs),
        weight_bytes_(call.table.weight_bytes()),
        ends_(ends),
        reducer_(reducer) {}

  void TakeRows(const RowBatch& batch) const override {
    PickedRows picks = {batch.offsets, nullptr, batch.out_element};
    const NumberReader* const weights = inputs_.weights;
    PLUCK_STACK_ARRAY(uint8_t, room, weights != nullptr ? 8 * batch.count : 0);
    if (weights != nullptr) picks.weights = ReadWeights(batch, room);
    if (batch.fills != nullptr) return WithoutPadding(batch, picks, room);
    Pass(picks, batch.count, batch.count, nullptr);
  }

 private:
  // Returns the batch's weights in the type that the loop takes. `room` has 8
  // bytes for each weight.
  const uint8_t* ReadWeights(const RowBatch& batch, uint8_t* room) const {
    const NumberReader& reader = *inputs_.weights;
    if (UnitsPerElement(reader.type()) == weight_bytes_)
      return reader.Read(batch.out_element, batch.count, room);
    ConversionOf(call_.target, reader.type(), DataType::GetType<float>())
        ->convert(reader.Read(batch.out_element, batch.count,
                              room + batch.count * sizeof(float)),
                  batch.count, room);
    return room;
  }

  // Closes the gaps that padding leaves in the rows and the weights.
  [[gnu::noinline]] void WithoutPadding(const RowBatch& batch,
                                        const PickedRows& picks,
                                        uint8_t* kept_weights) const {
    const int64_t count = batch.count;
    const int64_t lookahead = call_.plan.order.prefetch_rows;
    PLUCK_STACK_ARRAY(int64_t, rows, count + lookahead);
    PLUCK_STACK_ARRAY(uint16_t, kept_before, count + 1);
    int64_t kept = 0;
    for (int64_t i = 0; i < count; ++i) {
      kept_before[i] = kept;
      rows[kept] = picks.rows[i];
      kept += static_cast<int64_t>(~batch.fills[i / 64] >> i % 64 & 1);
    }
    kept_before[count] = kept;
    std::copy_n(picks.rows + count, lookahead, rows + kept);
    for (int64_t i = 0; i < count && picks.weights != nullptr; ++i) {
      uint8_t* const to = kept_weights + kept_before[i] * weight_bytes_;
      const uint8_t* const from = picks.weights + i * weight_bytes_;
      weight_bytes_ == 4 ? std::memmove(to, from, 4)
                         : std::memmove(to, from, 8);
    }
    Pass({rows, picks.weights != nullptr ? kept_weights : nullptr, picks.first},
         count, kept, kept_before);
  }

  // Passes a block to the reducer. The block had `count` picks, and `picks`
  // holds the `kept` that are not padding. kept_before[i] counts the kept picks
  // before pick i, and may be null if all were kept.
  void Pass(const PickedRows& picks, int64_t count, int64_t kept,
            const uint16_t* kept_before) const {
    for (int64_t done = 0;;) {
      const absl::Span<int64_t> ends = ends_.TakeUpTo(picks.first + count);
      if (kept_before != nullptr) {
        for (int64_t& end : ends)
          end = picks.first + kept_before[end - picks.first];
      }
      const int64_t stop = ends.empty() ? kept : ends.back() - picks.first;
      reducer_.Take(reducer_.After(picks, done), stop - done, ends);
      if (ends.empty()) return;
      done = stop;
    }
  }

  const Reducing& call_;
  const BagInputs& inputs_;
  const int64_t weight_bytes_;
  EndQueue& ends_;
  BagReducer& reducer_;
};

[[gnu::noinline]] std::optional<BadIndex> ReducePanel(const Reducing& call,
                                                      const BagInputs& inputs,
                                                      const Addressing& rows,
                                                      const Panel& panel,
                                                      int64_t first_pick) {
  BagReducer reducer(call, panel);
  PLUCK_STACK_ARRAY(uint8_t, scratch, reducer.scratch_bytes());
  reducer.UseScratch(scratch);
  PLUCK_STACK_ARRAY(int64_t, room, std::min(EndQueue::kMostEnds, panel.bags));
  EndQueue ends(inputs.bounds, panel, first_pick, room);
  const BagSink sink(call, inputs, ends, reducer);
  if (panel.picks == 0) {
    sink.TakeRows({0, nullptr, 0, first_pick});
    return std::nullopt;
  }
  return Traverser(call.target, call.plan.order, rows, inputs.picks, sink,
                   nullptr)
      .Visit({0, 1, first_pick, first_pick + panel.picks});
}

void RunTasks(const Context& context, const Reducing& call,
              const BagInputs& inputs, FirstBadIndex& first_bad) {
  const BagPlan& plan = call.plan;
  const BagBounds& bounds = inputs.bounds;
  const int64_t columns = call.table.columns;
  const int64_t grain = call.table.column_grain();
  const int64_t share =
      DivideUp(DivideUp(columns, grain), plan.column_tasks) * grain;
  const int64_t panel_columns = plan.panel_bytes / call.table.total_bytes();
  Addressing rows;
  rows.picks = bounds.picks();
  const int64_t tasks = plan.bag_tasks * plan.column_tasks;
  ForEachRange(context, tasks, tasks, 1, [&](int64_t task, int64_t /*end*/) {
    const int64_t part = task / plan.column_tasks;
    const int64_t first_bag =
        std::max(inputs.wanted.first, bounds.FirstBagOf(part, plan.bag_tasks));
    const int64_t end_bag = std::min(
        inputs.wanted.end, bounds.FirstBagOf(part + 1, plan.bag_tasks));
    int64_t column = task % plan.column_tasks * share;
    if (first_bag >= end_bag || column > columns) return;
    const int64_t first_pick = bounds.StartOf(first_bag);
    const int64_t picks =
        std::max<int64_t>(bounds.StartOf(end_bag) - first_pick, 0);
    const int64_t end_column = std::min(columns, column + share);
    const DefaultFloatMode mode;
    std::optional<BadIndex> bad;
    // Even with no columns, the indices are checked.
    do {
      bad = ReducePanel(call, inputs, rows,
                        {column, std::min(panel_columns, end_column - column),
                         first_bag, end_bag - first_bag, picks},
                        first_pick);
      column += panel_columns;
    } while (column < end_column && !bad);
    first_bad.Offer(bad);
  });
}

// Not inlined, so that other calls do not pay for this stack frame.
[[gnu::noinline]] void RunStaged(const Context& context, Reducing call,
                                 const BagInputs& inputs,
                                 FirstBadIndex& first_bad) {
  const Table& table = call.table;
  const StridedReader reader(
      call.target, PlanRead(table.row, table.element_bytes, TuningOf(context)),
      table.row, table.element_bytes);
  call.reader = &reader;
  RunTasks(context, call, inputs, first_bad);
}

void RunFromAnySource(const Context& context, const Reducing& call,
                      const BagInputs& inputs, FirstBadIndex& first_bad) {
  call.plan.source == BagSource::kStaged
      ? RunStaged(context, call, inputs, first_bad)
      : RunTasks(context, call, inputs, first_bad);
}

// Not inlined, for the same reason.
[[gnu::noinline]] void RunWithWriter(const Context& context,
                                     const Reducing& call,
                                     const BagInputs& inputs,
                                     FirstBadIndex& first_bad) {
  const RowWriter writer(call.target, TuningOf(context), call.out.layout);
  RunFromAnySource(
      context,
      {call.target, ForStridedRows(call.plan), call.table, call.out,
       /*reader=*/nullptr, &writer},
      inputs, first_bad);
}

}  // namespace

std::optional<BadIndex> EveryRow::Resolve(int64_t first, int64_t count,
                                          Block& block) const {
  std::iota(block.offsets, block.offsets + count, first);
  return std::nullopt;
}

void RunBags(const Context& context, const BagPlan& plan, const Table& table,
             const BagInputs& inputs, const BagOutput& out,
             FirstBadIndex& first_bad) {
  const Reducing call = {TargetOf(context), plan, table, out};
  out.layout.has_contiguous_rows()
      ? RunFromAnySource(context, call, inputs, first_bad)
      : RunWithWriter(context, call, inputs, first_bad);
}

}  // namespace pluck::internal
