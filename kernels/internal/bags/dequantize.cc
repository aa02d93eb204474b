#include "pluck/kernels/internal/bags/dequantize.h"

#include <algorithm>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "pluck/kernels/internal/layout/float_mode.h"
#include "pluck/kernels/internal/layout/packed_bits.h"
#include "pluck/kernels/internal/layout/plan_text.h"
#include "pluck/kernels/internal/picks/traversal.h"
#include "pluck/kernels/internal/simd/dequantize_loops.h"

namespace pluck::internal {

namespace {

class DequantizeSink final : public Sink {
 public:
  DequantizeSink(int64_t target, const DequantizePlan& plan,
                 const QuantizedRows& table, void* out)
      : loop_(GetDequantizeLoops(target).dequantize[static_cast<int>(
            plan.packing)][static_cast<int>(plan.format)]),
        table_(table),
        lookahead_(plan.order.prefetch_rows),
        row_bytes_(table.width * BytesOf(plan.format)),
        out_(static_cast<uint8_t*>(out)) {}

  void TakeRows(const RowBatch& batch) const override {
    uint8_t* const out = out_ + batch.out_element * row_bytes_;
    // A pick that is filled names row 0, if there is one.
    if (table_.rows != 0) {
      loop_(table_, {batch.offsets, static_cast<size_t>(batch.count),
                     lookahead_, 0, table_.width, out});
    }
    if (batch.fills == nullptr) return;
    ForEachSetBit(batch.fills, batch.count, [&](int64_t i) {
      std::memset(out + i * row_bytes_, 0, row_bytes_);
    });
  }

 private:
  const DequantizeLoops::Dequantize loop_;
  const QuantizedRows& table_;
  const size_t lookahead_;
  const int64_t row_bytes_;
  uint8_t* const out_;
};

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
                   int64_t count, void* out, FirstBadIndex& first_bad) {
  const int64_t target = TargetOf(context);
  Addressing rows;
  rows.picks = count;
  const DequantizeSink sink(target, plan, table, out);
  const Traverser traverser(target, plan.order, rows, picks, sink, nullptr);
  ForEachRange(context, plan.order.tasks, count, 1,
               [&](int64_t begin, int64_t end) {
                 const DefaultFloatMode mode;
                 first_bad.Offer(traverser.Visit({0, 1, begin, end}));
               });
}

void DequantizeFewRows(int64_t target, const QuantizedRows& table,
                       FloatFormat format, const PickRuns& picks, void* out) {
  const DefaultFloatMode mode;
  GetDequantizeLoops(target)
      .dequantize[static_cast<int>(table.packing)][static_cast<int>(format)](
          table, {static_cast<const int64_t*>(picks.indices), picks.count, 0, 0,
                  table.width, static_cast<uint8_t*>(out)});
}

}  // namespace pluck::internal
