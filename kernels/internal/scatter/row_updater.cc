#include "pluck/kernels/internal/scatter/row_updater.h"

#include <algorithm>
#include <string>

#include "pluck/kernels/internal/layout/conversion.h"
#include "pluck/kernels/internal/layout/packed_bits.h"
#include "pluck/kernels/internal/layout/stack_array.h"
#include "pluck/kernels/internal/layout/try_to_allocate.h"
#include "pluck/kernels/internal/simd/weighted_loops.h"

namespace pluck::internal {
namespace {

// Not inlined, so that other calls do not pay for this stack frame. `use` also
// gets the layout of a staged row.
[[gnu::noinline]] void WithReader(
    const Context& context, const StridedLayout& row, int64_t width,
    absl::FunctionRef<void(const StridedReader&, const StridedLayout&)> use) {
  use(StridedReader(TargetOf(context), PlanRead(row, width, TuningOf(context)),
                    row, width),
      StridedLayout(row.size(), width));
}

}  // namespace

RowUpdater::RowUpdater(int64_t target, const ScatterPlan& plan,
                       const Addressing& rows, const RowLayout& updates,
                       const MutableTensorView& destination)
    : target_(target),
      plan_(plan),
      updates_(updates),
      row_(rows.row),
      kind_(rows.kind),
      width_(rows.width),
      destination_(static_cast<uint8_t*>(destination.data())),
      loop_(plan.converts
                ? ConversionOf(target, updates.type, destination.type())->pairs
                : LoopOf(target, plan.arithmetic, plan.loop)) {}

absl::Status RowUpdater::With(const Context& context, const ScatterPlan& plan,
                              const Addressing& rows, const RowLayout& updates,
                              const MutableTensorView& destination,
                              absl::FunctionRef<void(const RowUpdater&)> use) {
  RowUpdater updater(TargetOf(context), plan, rows, updates, destination);
  const bool copies =
      plan.arithmetic.combine == Combine::kAssign && !plan.converts;
  const auto use_with = [&](const StridedLayout& from) {
    if (rows.kind == ElementKind::kPlain &&
        !(rows.row.IsLine(rows.width) && from.IsLine(updates.width))) {
      updater.pieces_.emplace(
          RowSide{rows.row, rows.width}, RowSide{from, updates.width},
          plan.by_columns,
          copies ? LinePairLoopOf(TargetOf(context), rows.width) : nullptr);
    }
    use(updater);
  };
  if (plan.read != UpdateRead::kStaged) {
    use_with(updates.row);
  } else {
    WithReader(context, updates.row, updates.width,
               [&](const StridedReader& reader, const StridedLayout& staged) {
                 updater.reader_ = &reader;
                 use_with(staged);
               });
  }
  if (!updater.out_of_memory_.load(std::memory_order_relaxed))
    return absl::OkStatus();
  return absl::ResourceExhaustedError(
      "cannot allocate the characters of the updated strings");
}

void RowUpdater::UpdateFrom(const uint8_t* from, const OffsetPairs& pairs,
                            Columns columns) const {
  if (plan_.read == UpdateRead::kElements) return OneByOne(pairs, columns);
  RowPairs update = {destination_ + pairs.to_base,
                     pairs.to,
                     from + pairs.from_base,
                     pairs.from,
                     pairs.count,
                     static_cast<size_t>(columns.count * width_),
                     static_cast<size_t>(plan_.prefetch_rows)};
  if (plan_.read == UpdateRead::kStaged) return ByStage(update, columns);
  if (!pieces_ && plan_.ownership != Ownership::kColumns) return loop_(update);
  Apply(update, columns);
}

// Takes one piece of all the rows at a time.
void RowUpdater::UpdateWeighted(const OffsetPairs& pairs,
                                const uint64_t* weights,
                                Columns columns) const {
  const WeightedLoops& loops = GetWeightedLoops(target_);
  const int64_t piece =
      PiecePairs::ElementsInPiece({row_, width_}, {updates_.row, width_});
  for (int64_t at = columns.first, end = at + columns.count; at < end;) {
    const int64_t bytes = std::min(piece - at % piece, end - at) * width_;
    loops.For(plan_.arithmetic.lane, width_, bytes, sizeof(int64_t))(
        {PickedRows::At(destination_ + (pairs.to_base + row_.Offset(at)),
                        pairs.to),
         PickedRows::At(
             updates_.data + (pairs.from_base + updates_.row.Offset(at)),
             pairs.from),
         reinterpret_cast<const uint8_t*>(weights), sizeof(uint64_t),
         pairs.count, static_cast<size_t>(bytes),
         static_cast<size_t>(plan_.prefetch_rows)});
    at += bytes / width_;
  }
}

// The last part of a row may be too short for the plan's loop.
PairLoop RowUpdater::LoopFor(int64_t bytes) const {
  return plan_.converts || (bytes >= kCacheLine &&
                            plan_.loop >= UpdateLoop::kWholeVectors)
             ? loop_
             : LoopOf(target_, plan_.arithmetic,
                      ChooseUpdateLoop(plan_.arithmetic, bytes));
}

// The offsets are those of column 0.
void RowUpdater::Apply(RowPairs pairs, Columns columns) const {
  if (pieces_) {
    return pieces_->ForEachList(pairs, columns, [&](const RowPairs& list) {
      (list.row_bytes == pieces_->piece_bytes()
           ? loop_
           : LoopFor(static_cast<int64_t>(list.row_bytes)))(list);
    });
  }
  pairs.to += columns.first * width_;
  pairs.from += columns.first * updates_.width;
  pairs.row_bytes = columns.count * width_;
  LoopFor(columns.count * width_)(pairs);
}

void RowUpdater::ByStage(const RowPairs& whole, Columns columns) const {
  constexpr int64_t kMostRows = 64;
  const int64_t width = updates_.width;
  const int64_t step = std::min(columns.count, kStageBytes / width);
  const int64_t stage_rows = std::min(kMostRows, kStageBytes / (step * width));
  PLUCK_STACK_ARRAY(uint8_t, stage, stage_rows * step * width);
  int64_t staged[kMostRows];
  for (int64_t done = 0; done < columns.count; done += step) {
    const int64_t first = columns.first + done;
    const int64_t length = std::min(step, columns.count - done);
    const int64_t bytes = length * width;
    int64_t used = 0;
    for (size_t row = 0; row < whole.count;) {
      size_t count = 0;
      for (; count < kMostRows && row + count < whole.count; ++count) {
        // A broadcast row is staged once.
        const size_t i = row + count;
        if (i == 0 || whole.from_offsets[i] != whole.from_offsets[i - 1]) {
          if (count == 0) used = 0;
          if (used == stage_rows) break;
          reader_->Read(whole.from + whole.from_offsets[i], first, length,
                        stage + used++ * bytes);
        }
        staged[count] = (used - 1) * bytes - first * width;
      }
      Apply({whole.to, whole.to_offsets + row, stage, staged, count, 0,
             whole.lookahead},
            {first, length});
      row += count;
    }
  }
}

void RowUpdater::OneByOne(const OffsetPairs& pairs, Columns columns) const {
  const int64_t stride = updates_.row.line().stride;
  const CopyLoops& loops = GetCopyLoops(target_);
  for (size_t row = 0; row < pairs.count; ++row) {
    updates_.row.ForEachLine(
        columns.first, columns.count,
        [&](int64_t start, int64_t done, int64_t length) {
          const int64_t column = columns.first + done;
          const int64_t to = pairs.to_base + pairs.to[row];
          const int64_t from = pairs.from_base + pairs.from[row] + start;
          if (kind_ == ElementKind::kString) {
            for (int64_t i = 0; i < length; ++i)
              AssignString(to + row_.Offset(column + i), from + i * stride);
            return true;
          }
          const int64_t run = stride == width_ ? length : 1;
          for (int64_t i = 0; i < length; i += run) {
            CopyBits(loops, updates_.data, from + i * stride, run * width_,
                     destination_, to + (column + i) * width_);
          }
          return true;
        });
  }
}

void RowUpdater::AssignString(int64_t to, int64_t from) const {
  if (out_of_memory_.load(std::memory_order_relaxed)) return;
  const auto assign = [&] {
    *reinterpret_cast<std::string*>(destination_ + to) =
        *reinterpret_cast<const std::string*>(updates_.data + from);
  };
  if (!TryToAllocate(assign))
    out_of_memory_.store(true, std::memory_order_relaxed);
}

}  // namespace pluck::internal
