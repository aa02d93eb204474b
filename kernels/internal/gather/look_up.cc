#include "pluck/kernels/internal/gather/look_up.h"

#include <algorithm>
#include <iterator>

#include "pluck/base/precondition.h"
#include "pluck/kernels/internal/gather/repairing_loop.h"
#include "pluck/kernels/internal/layout/conversion.h"
#include "pluck/kernels/internal/layout/float_mode.h"
#include "pluck/kernels/internal/picks/table_prefetch.h"
#include "pluck/kernels/internal/picks/timed_prefetch.h"
#include "pluck/kernels/internal/picks/traversal.h"
#include "pluck/kernels/internal/simd/lookup_loops.h"
#include "pluck/kernels/internal/simd/register_loops.h"

namespace pluck::internal {
namespace {

PickLoop LookupLoopFor(int64_t target, const CopyPlan& plan,
                       const CopyBuffers& buffers, LookupForm form,
                       int64_t index_bytes, int64_t row_bytes) {
  if (plan.converts) {
    return ConversionOf(target, buffers.type, buffers.layout->type)
        ->gather[index_bytes == 8];
  }
  if (form == LookupForm::kRows) {
    PLUCK_PRECONDITION(index_bytes >= 4);
    return GetLookupLoops(target)
        .rows[static_cast<int>(plan.row.loop)]
             [plan.row.stores == StoreMode::kStreamed][index_bytes == 8];
  }
  const int64_t size = std::find(std::begin(kNarrowLookupBytes),
                                 std::end(kNarrowLookupBytes), row_bytes) -
                       kNarrowLookupBytes;
  PLUCK_PRECONDITION(size < kNarrowLookupSizes);
  const NarrowLookupLoops& loops = GetNarrowLookupLoops(target);
  return form == LookupForm::kBased ? loops.based[index_bytes == 8][size]
                                    : loops.dense[Log2(index_bytes)][size];
}

// Copies rows by the plan's loop. All tasks share one.
class RowLookup {
 public:
  RowLookup(const Context& context, const CopyPlan& plan,
            const Addressing& rows, const IndexPicks& picks,
            const CopyBuffers& buffers)
      : target_(TargetOf(context)),
        tuning_(TuningOf(context)),
        plan_(plan),
        rows_(rows),
        picks_(picks),
        buffers_(buffers),
        row_bytes_(rows.row_units()),
        loop_(LookupLoopFor(target_, plan, buffers, plan.lookup,
                            picks.index_bytes(), row_bytes_)),
        prefetching_loop_(plan.prefetch_rows == 0
                              ? nullptr
                              : LookupLoopFor(target_, plan, buffers,
                                              LookupForm::kRows,
                                              picks.index_bytes(), row_bytes_)),
        repairing_loop_(
            plan.repairs ? RepairingLoop(target_, *plan.repairs,
                                         picks.axis().size, picks.axis().stride,
                                         row_bytes_, picks.index_bytes())
                         : nullptr),
        tables_(plan, rows, buffers.data) {}

  // Copies the rows [row, end) of the output, until it meets an index that no
  // loop can take. Returns the first row that it has not copied.
  int64_t Copy(int64_t row, int64_t end) const {
    row = CopyBy(row, end, [&](PickRuns& runs, uint8_t* out) {
      return TakePicks(tuning_, runs, picks_.index_bytes(), row_bytes_, out,
                       [&](const PickRuns& part, uint8_t* to) {
                         return Run(
                             part.lookahead != 0 ? prefetching_loop_ : loop_,
                             part, to);
                       });
    });
    if (repairing_loop_ == nullptr) return row;
    return CopyBy(row, end, [&](const PickRuns& runs, uint8_t* out) {
      return Run(repairing_loop_, runs, out);
    });
  }

 private:
  // take(runs, out) is like a PickLoop.
  template <typename Take>
  int64_t CopyBy(int64_t row, int64_t end, const Take& take) const {
    while (row < end) {
      const int64_t pick = row % rows_.picks;
      PickRuns runs =
          RunsFrom(row, pick, std::min(end - row, rows_.picks - pick));
      if (buffers_.layout != nullptr) FitToLines(row, runs);
      const size_t done = take(runs, buffers_.RowAt(row, row_bytes_));
      row += static_cast<int64_t>(done);
      if (done < runs.size()) break;
    }
    return row;
  }

  // As many of the next `count` picks of one slab as the loop can take at once.
  PickRuns RunsFrom(int64_t row, int64_t pick, int64_t count) const {
    const uint8_t* const slab =
        buffers_.data + rows_.slabs.Offset(row / rows_.picks);
    PickRuns runs = plan_.lookup == LookupForm::kBased
                        ? picks_.BasedRunFrom(slab, pick, count)
                        : picks_.RunsFrom(slab, pick, count);
    if (plan_.lookup == LookupForm::kRegisters ||
        plan_.row.stores == StoreMode::kStaged || plan_.prefetch_rows != 0) {
      runs.runs = 1;
    }
    runs.lookahead = plan_.prefetch_rows;
    runs.prefetch_bytes = plan_.prefetch_lookup_bytes;
    runs.next_table = tables_.During(row, static_cast<int64_t>(runs.size()));
    return runs;
  }

  // Keeps the runs within one line of the output, or one line for each.
  void FitToLines(int64_t row, PickRuns& runs) const {
    const StridedLayout& rows = buffers_.layout->rows;
    const auto [size, stride] = rows.line();
    const auto rest = static_cast<size_t>(size - row % size);
    runs.value_gap = stride - row_bytes_;
    if (runs.count == static_cast<size_t>(size) && runs.count == rest &&
        rows.rank() > 1) {
      const StridedLayout::Dim across = rows.dim(rows.rank() - 2);
      runs.runs =
          std::min<size_t>(runs.runs, across.size - row / size % across.size);
      runs.run_gap = across.stride - size * stride;
    } else {
      runs.count = std::min(runs.count, rest);
      runs.runs = std::min(runs.runs, rest / runs.count);
    }
  }

  size_t Run(PickLoop loop, const PickRuns& runs, uint8_t* out) const {
    if (plan_.lookup == LookupForm::kRegisters) return ByPlanes(runs, out);
    if (plan_.converts) {
      const DefaultFloatMode mode;
      return loop(runs, row_bytes_, out);
    }
    return plan_.row.stores == StoreMode::kStaged ? ByStage(loop, runs, out)
                                                  : loop(runs, row_bytes_, out);
  }

  // The same as `loop`, but the output is streamed from a small buffer.
  [[gnu::noinline]] size_t ByStage(PickLoop loop, const PickRuns& whole,
                                   uint8_t* out) const {
    alignas(kCacheLine) uint8_t stage[kStageBytes];
    const size_t step = RowsInStage(row_bytes_);
    PickRuns part = whole;
    part.next_table = {};
    for (size_t done = 0; done < whole.count; done += step) {
      part.indices = static_cast<const uint8_t*>(whole.indices) +
                     done * picks_.index_bytes();
      if (whole.bases != nullptr) part.bases = whole.bases + done;
      part.count = std::min(step, whole.count - done);
      part.later = whole.count - done - part.count;
      const size_t copied = loop(part, row_bytes_, stage);
      GetCopyLoops(target_).stream_bytes(stage, copied * row_bytes_,
                                         out + done * row_bytes_);
      if (copied < part.count) return done + copied;
    }
    return whole.count;
  }

  // The same as `loop_`, for 8-bit indices and a table that fits in registers.
  // `loop_` takes the last partial vector, and the first vector with an index
  // outside the table.
  size_t ByPlanes(const PickRuns& whole, uint8_t* out) const {
    const int64_t table_rows = picks_.axis().size;
    const int log_parts = LogPartsFor(table_rows);
    const int64_t plane = kPartBytes << log_parts;
    PLUCK_PRECONDITION(row_bytes_ * plane <= kMaxRegisterBytes);
    uint8_t planes[kMaxRegisterBytes] = {};
    for (int64_t byte = 0; byte < row_bytes_; ++byte) {
      for (int64_t row = 0; row < table_rows; ++row)
        planes[byte * plane + row] = whole.table[row * row_bytes_ + byte];
    }
    const auto* const indices = static_cast<const uint8_t*>(whole.indices);
    const size_t done =
        GetRegisterLoops(target_).by_planes[Log2(row_bytes_)][log_parts](
            {planes, static_cast<uint8_t>(whole.limit - 1), indices,
             whole.count, out});
    PickRuns rest = whole;
    rest.indices = indices + done;
    rest.count -= done;
    return done + loop_(rest, row_bytes_, out + done * row_bytes_);
  }

  const int64_t target_;
  const Tuning& tuning_;
  const CopyPlan& plan_;
  const Addressing& rows_;
  const IndexPicks& picks_;
  const CopyBuffers& buffers_;
  const int64_t row_bytes_;
  const PickLoop loop_;
  const PickLoop prefetching_loop_;
  const PickLoop repairing_loop_;
  const TablePrefetch tables_;
};

}  // namespace

absl::Status RunLookUp(const Context& context, const CopyPlan& plan,
                       const Addressing& rows, const IndexPicks& picks,
                       const CopyBuffers& buffers, RowRange range,
                       FirstBadIndex& first_bad) {
  const int64_t target = TargetOf(context);
  const RowLookup lookup(context, plan, rows, picks, buffers);
  return WithCopySink(context, plan, rows, buffers, [&](const PartSink& sink) {
    const Traverser traverser(target, plan, rows, picks, sink, buffers.data);
    RunCopyTasks(context, plan, range.first, range.last, first_bad,
                 [&](int64_t begin, int64_t end) {
                   return traverser.VisitWhereStopped(
                       begin, end, [&](int64_t row, int64_t last) {
                         return lookup.Copy(row, last);
                       });
                 });
  });
}

}  // namespace pluck::internal
