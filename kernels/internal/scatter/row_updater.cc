#include "pluck/kernels/internal/scatter/row_updater.h"

#include <algorithm>
#include <string>

#include "pluck/kernels/internal/layout/packed_bits.h"
#include "pluck/kernels/internal/layout/stack_array.h"
#include "pluck/kernels/internal/layout/try_to_allocate.h"

namespace pluck::internal {
namespace {

// Not inlined, so that other calls do not pay for this stack frame.
[[gnu::noinline]] void WithReader(
    const Context& context, const StridedLayout& row, int64_t width,
    absl::FunctionRef<void(const StridedReader&)> use) {
  use(StridedReader(TargetOf(context), PlanRead(row, width, TuningOf(context)),
                    row, width));
}

}  // namespace

RowUpdater::RowUpdater(int64_t target, const ScatterPlan& plan,
                       const Addressing& rows, const UpdateLayout& updates,
                       void* destination)
    : target_(target),
      plan_(plan),
      updates_(updates),
      kind_(rows.kind),
      width_(rows.width),
      destination_(static_cast<uint8_t*>(destination)),
      loop_(LoopOf(target, plan.arithmetic, plan.loop)) {}

absl::Status RowUpdater::With(const Context& context, const ScatterPlan& plan,
                              const Addressing& rows,
                              const UpdateLayout& updates, void* destination,
                              absl::FunctionRef<void(const RowUpdater&)> use) {
  RowUpdater updater(TargetOf(context), plan, rows, updates, destination);
  if (plan.read != UpdateRead::kStaged) {
    use(updater);
  } else {
    WithReader(context, updates.row, rows.width,
               [&](const StridedReader& reader) {
                 updater.reader_ = &reader;
                 use(updater);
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
  RowUpdate update = {destination_ + pairs.to_base,
                      pairs.to,
                      from + pairs.from_base,
                      pairs.from,
                      pairs.count,
                      static_cast<size_t>(columns.count * width_),
                      static_cast<size_t>(plan_.prefetch_rows)};
  if (plan_.read == UpdateRead::kColumns) return ByColumns(update, columns);
  if (plan_.read == UpdateRead::kStaged) return ByStage(update, columns);
  if (plan_.ownership != Ownership::kColumns) return loop_(update);
  update.to += columns.first * width_;
  update.from += columns.first * width_;
  LoopFor(columns.count * width_)(update);
}

// The last part of a row may be too short for the plan's loop.
UpdateLoops::Update RowUpdater::LoopFor(int64_t bytes) const {
  return bytes >= kCacheLine
             ? loop_
             : LoopOf(target_, plan_.arithmetic,
                      ChooseUpdateLoop(plan_.arithmetic, bytes));
}

// Each element of the destination is in one column, so it still gets its
// updates in order.
void RowUpdater::ByColumns(const RowUpdate& whole, Columns columns) const {
  // The L1 cache can hold one cache line from each of this many rows, whatever
  // their addresses.
  constexpr size_t kRows = 128;
  const int64_t stride = updates_.row.line().stride;
  for (size_t first = 0; first < whole.count; first += kRows) {
    RowUpdate column = {nullptr,
                        whole.to_offsets + first,
                        nullptr,
                        whole.from_offsets + first,
                        std::min(kRows, whole.count - first),
                        static_cast<size_t>(width_),
                        whole.lookahead};
    updates_.row.ForEachLine(
        columns.first, columns.count,
        [&](int64_t start, int64_t done, int64_t length) {
          for (int64_t i = 0; i < length; ++i, column.lookahead = 0) {
            column.to = whole.to + (columns.first + done + i) * width_;
            column.from = whole.from + (start + i * stride);
            loop_(column);
          }
          return true;
        });
  }
}

void RowUpdater::ByStage(const RowUpdate& whole, Columns columns) const {
  constexpr int64_t kMostRows = 64;
  const int64_t step = std::min(columns.count, kStageBytes / width_);
  const int64_t stage_rows = std::min(kMostRows, kStageBytes / (step * width_));
  PLUCK_STACK_ARRAY(uint8_t, stage, stage_rows * step * width_);
  int64_t staged[kMostRows];
  for (int64_t done = 0; done < columns.count; done += step) {
    const int64_t first = columns.first + done;
    const int64_t length = std::min(step, columns.count - done);
    const int64_t bytes = length * width_;
    const UpdateLoops::Update loop = LoopFor(bytes);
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
        staged[count] = (used - 1) * bytes;
      }
      loop({whole.to + first * width_, whole.to_offsets + row, stage, staged,
            count, static_cast<size_t>(bytes), whole.lookahead});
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
          const int64_t to =
              pairs.to_base + pairs.to[row] + (columns.first + done) * width_;
          const int64_t from = pairs.from_base + pairs.from[row] + start;
          if (kind_ == ElementKind::kString) {
            for (int64_t i = 0; i < length; ++i)
              AssignString(to + i * width_, from + i * stride);
            return true;
          }
          const int64_t run = stride == width_ ? length : 1;
          for (int64_t i = 0; i < length; i += run) {
            CopyBits(loops, updates_.data, from + i * stride, run * width_,
                     destination_, to + i * width_);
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
