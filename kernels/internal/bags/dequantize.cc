#include "pluck/kernels/internal/bags/dequantize.h"

#include <algorithm>
#include <cstring>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "pluck/kernels/internal/layout/float_mode.h"
#include "pluck/kernels/internal/layout/packed_bits.h"
#include "pluck/kernels/internal/layout/plan_text.h"
#include "pluck/kernels/internal/layout/row_writer.h"
#include "pluck/kernels/internal/layout/stack_array.h"
#include "pluck/kernels/internal/picks/traversal.h"
#include "pluck/kernels/internal/simd/dequantize_loops.h"

namespace pluck::internal {

namespace {

class DequantizeSink final : public Sink {
 public:
  // The writer is null if the output's rows are contiguous.
  DequantizeSink(int64_t target, const DequantizePlan& plan,
                 const QuantizedRows& table, const RowLayout& out,
                 const RowWriter* writer)
      : loop_(DequantizeLoopOf(target, plan.packing, plan.format)),
        table_(table),
        lookahead_(plan.order.prefetch_rows),
        out_(out),
        writer_(writer) {}

  void TakeRows(const RowBatch& batch) const override {
    // A pick that is filled names row 0, if there is one.
    if (table_.rows != 0) writer_ != nullptr ? ByStage(batch) : ByLines(batch);
    if (batch.fills == nullptr) return;
    ForEachSetBit(batch.fills, batch.count, [&](int64_t i) {
      const int64_t row = batch.out_element + i;
      if (writer_ != nullptr)
        return writer_->Fill(nullptr, row, {0, table_.width});
      std::memset(out_.RowAt(row), 0, table_.width * out_.width);
    });
  }

 private:
  void ByLines(const RowBatch& batch) const {
    out_.rows.ForEachLine(
        batch.out_element, batch.count,
        [&](int64_t start, int64_t done, int64_t length) {
          loop_(table_, {batch.offsets + done, static_cast<size_t>(length),
                         lookahead_, 0, table_.width,
                         const_cast<uint8_t*>(out_.data) + start, out_.gap()});
          return true;
        });
  }

  [[gnu::noinline]] void ByStage(const RowBatch& batch) const {
    // The columns of ggml's largest block. A short part of many rows suits a
    // transposed output.
    const int64_t step = std::min<int64_t>(table_.width, 256);
    const int64_t rows = std::min(batch.count, kStageBytes / step / out_.width);
    PLUCK_STACK_ARRAY(uint8_t, stage, rows * step * out_.width);
    for (int64_t done = 0; done < batch.count; done += rows) {
      const int64_t count = std::min(rows, batch.count - done);
      for (int64_t first = 0; first < table_.width; first += step) {
        const int64_t columns = std::min(step, table_.width - first);
        loop_(table_, {batch.offsets + done, static_cast<size_t>(count),
                       lookahead_, first, columns, stage});
        writer_->WriteStaged(stage, batch.out_element + done, count,
                             {first, columns});
      }
    }
  }

  const DequantizeLoop loop_;
  const QuantizedRows& table_;
  const size_t lookahead_;
  const RowLayout& out_;
  const RowWriter* const writer_;
};

// Not inlined, so that other calls do not pay for this stack frame.
[[gnu::noinline]] void WithWriter(
    const Context& context, const RowLayout& out,
    absl::FunctionRef<void(const RowWriter*)> use) {
  const RowWriter writer(TargetOf(context), TuningOf(context), out);
  use(&writer);
}

}  // namespace

DequantizePlan PlanDequantize(const Table& table, int64_t picks,
                              FloatFormat format, bool fills,
                              const Resources& resources) {
  const Tuning& tuning = resources.tuning;
  DequantizePlan plan = {table.quantized->packing, format, {}};
  plan.order.fills = fills;
  plan.order.block_rows = tuning.block_rows;
  if (table.rows >= tuning.bag_prefetch_bytes / table.row_bytes()) {
    // The time for a row depends on the floats that it becomes, not on the size
    // of its codes.
    plan.order.prefetch_rows =
        std::min(tuning.prefetch_rows,
                 DivideUp(2 * tuning.prefetch_bytes, 4 * table.columns));
  }
  // Working an element out costs about as much as copying a float.
  const double row_cost = 8 * static_cast<double>(table.columns) + kCacheLine;
  plan.order.tasks =
      CountTasks(resources, static_cast<double>(picks) * row_cost, picks);
  return plan;
}

std::string ToString(const DequantizePlan& plan) {
  const VisitOrder& order = plan.order;
  std::string text = NameIn(kPackingNames, plan.packing);
  if (order.fills) text += ", fills";
  if (order.prefetch_rows != 0)
    absl::StrAppend(&text, ", prefetch ", Counted(order.prefetch_rows, "row"));
  return absl::StrCat(text, ", ", Counted(order.tasks, "task"));
}

void RunDequantize(const Context& context, const DequantizePlan& plan,
                   const QuantizedRows& table, const Picks& picks,
                   const RowLayout& out, FirstBadIndex& first_bad) {
  const int64_t target = TargetOf(context);
  Addressing rows;
  rows.picks = out.rows.size();
  const auto run = [&](const RowWriter* writer) {
    const DequantizeSink sink(target, plan, table, out, writer);
    const Traverser traverser(target, plan.order, rows, picks, sink, nullptr);
    ForEachRange(context, plan.order.tasks, rows.picks, 1,
                 [&](int64_t begin, int64_t end) {
                   const DefaultFloatMode mode;
                   first_bad.Offer(traverser.Visit({0, 1, begin, end}));
                 });
  };
  out.has_contiguous_rows() ? run(nullptr) : WithWriter(context, out, run);
}

void DequantizeFewRows(int64_t target, const QuantizedRows& table,
                       FloatFormat format, const PickRuns& picks, int64_t gap,
                       void* out) {
  const DefaultFloatMode mode;
  DequantizeLoopOf(target, table.packing, format)(
      table, {static_cast<const int64_t*>(picks.indices), picks.count, 0, 0,
              table.width, static_cast<uint8_t*>(out), gap});
}

}  // namespace pluck::internal
