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

// The columns of ggml's largest block. A short part of many rows suits a
// transposed output.
constexpr int64_t kStagedColumns = 256;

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
        writer_(writer),
        stream_(plan.stores == StoreMode::kPlain
                    ? nullptr
                    : GetCopyLoops(target).stream_bytes) {}

  void TakeRows(const RowBatch& batch) const override {
    // A pick that is filled names row 0, if there is one.
    if (table_.rows != 0)
      writer_ != nullptr || stream_ != nullptr ? ByStage(batch)
                                               : ByLines(batch);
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
    const int64_t step = std::min<int64_t>(table_.width, kStagedColumns);
    // Streaming a little at a time lets it overlap the arithmetic.
    const int64_t room = stream_ != nullptr ? 1024 : kStageBytes;
    const int64_t rows = std::min(batch.count, room / step / out_.width);
    PLUCK_STACK_ARRAY(uint8_t, stage, rows * step * out_.width);
    for (int64_t done = 0; done < batch.count; done += rows) {
      const int64_t count = std::min(rows, batch.count - done);
      for (int64_t first = 0; first < table_.width; first += step) {
        const int64_t columns = std::min(step, table_.width - first);
        loop_(table_, {batch.offsets + done, static_cast<size_t>(count),
                       lookahead_, first, columns, stage});
        Write(stage, batch.out_element + done, count, {first, columns});
      }
    }
  }

  void Write(const uint8_t* stage, int64_t first, int64_t count,
             Columns columns) const {
    if (stream_ == nullptr)
      return writer_->WriteStaged(stage, first, count, columns);
    const int64_t bytes = columns.count * out_.width;
    for (int64_t i = 0; i < count; ++i) {
      stream_(stage + i * bytes, bytes,
              out_.RowAt(first + i) + columns.first * out_.width);
    }
  }

  const DequantizeLoop loop_;
  const QuantizedRows& table_;
  const size_t lookahead_;
  const RowLayout& out_;
  const RowWriter* const writer_;
  const decltype(CopyLoops::stream_bytes) stream_;  // Null for plain stores.
};

// Not inlined, so that other calls do not pay for this stack frame.
[[gnu::noinline]] void WithWriter(
    const Context& context, const RowLayout& out,
    absl::FunctionRef<void(const RowWriter*)> use) {
  const RowWriter writer(TargetOf(context), TuningOf(context), out);
  use(&writer);
}

}  // namespace

DequantizePlan PlanDequantize(const Table& table, const RowLayout& out,
                              bool fills, const Resources& resources) {
  const Tuning& tuning = resources.tuning;
  const int64_t picks = out.rows.size();
  DequantizePlan plan = {table.quantized->packing,
                         *FloatFormatOf(out.type),
                         StoreMode::kPlain,
                         {}};
  // Staging repays itself only on short rows with gaps. A fill could land
  // before the streamed row that it replaces.
  const int64_t row_bytes = table.columns * out.width;
  if (!fills && out.has_contiguous_rows() && out.gap() >= kCacheLine &&
      row_bytes >= 2 * kCacheLine && table.columns <= kStagedColumns) {
    plan.stores =
        ChooseStoreMode(tuning,
                        picks * (row_bytes + table.row_bytes()) +
                            GapBytesFetched(picks, row_bytes, out.gap()),
                        StoreShape::kUnalignedVectors);
  }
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
  if (plan.stores != StoreMode::kPlain)
    absl::StrAppend(&text, ", ", NameIn(kStoreModeNames, plan.stores));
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
                   const StoreScope scope(GetCopyLoops(target), plan.stores);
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
