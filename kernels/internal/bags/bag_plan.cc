#include "pluck/kernels/internal/bags/bag_plan.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "pluck/kernels/internal/layout/plan_text.h"

namespace pluck::internal {

namespace {

// Handling a pick or a bag costs about as much as moving this many bytes.
constexpr double kBytesPerStep = 32;

// A loop reads up to this much of a row before it goes on to the next.
constexpr int64_t kStripBytes = 512;

// Reducing a row is so much faster than copying it that prefetches must run
// this many times as far ahead.
constexpr int64_t kFartherAhead = 4;

void ChooseSource(const Table& table, BagPlan& plan) {
  plan.element = table.element;
  if (table.quantized == nullptr) {
    if (!table.row.IsLine(table.element_bytes))
      plan.source = BagSource::kStaged;
    return;
  }
  const bool sums = plan.combine == BagCombine::kSum ||
                    plan.combine == BagCombine::kWeightedSum;
  if (!sums || !table.quantized->is_fused) {
    plan.source = BagSource::kDequantized;
    return;
  }
  plan.source = BagSource::kFused;
  const Packing packing = table.quantized->packing;
  plan.element = packing == Packing::k8Bits   ? BagElement::kFused8Bits
                 : packing == Packing::k4Bits ? BagElement::kFused4Bits
                                              : BagElement::kFused2Bits;
}

void ChooseOrder(const Table& table, const Tuning& tuning, BagPlan& plan) {
  const int64_t row_bytes = std::max<int64_t>(table.row_bytes(), 1);
  // The cache must hold a block's rows from one strip to the next.
  constexpr int64_t kFewestRows = 16;
  plan.order.block_rows =
      std::min(tuning.block_rows,
               std::max(kFewestRows,
                        tuning.tile_bytes / std::min(row_bytes, kPanelBytes)));
  if (table.rows >= tuning.bag_prefetch_bytes / row_bytes &&
      plan.source != BagSource::kStaged) {
    const int64_t strip_bytes = std::min(row_bytes, kStripBytes);
    plan.near_rows = plan.order.prefetch_rows =
        std::min(tuning.prefetch_rows,
                 DivideUp(kFartherAhead * tuning.prefetch_bytes, strip_bytes));
    if (tuning.bag_near_bytes != 0 && !plan.reads_a_buffer()) {
      // A strip has at most 128 columns, so a strip of narrow elements is
      // shorter than kStripBytes.
      const int64_t strips =
          std::max<int64_t>(1, table.columns >> (kStripSizes - 1));
      const int64_t step_bytes =
          std::min(strip_bytes, DivideUp(row_bytes, strips));
      plan.near_rows =
          std::min(plan.near_rows, DivideUp(tuning.bag_near_bytes, step_bytes));
    }
  }
}

void ChooseTasks(const Table& table, const BagTraits& traits,
                 const Resources& resources, BagPlan& plan) {
  // Arithmetic on a code costs as much as reading a float.
  const auto row_cost = static_cast<double>(table.columns) *
                            static_cast<double>(table.total_bytes()) +
                        kBytesPerStep;
  const double traffic =
      (static_cast<double>(traits.picks) + static_cast<double>(traits.bags)) *
      row_cost;
  const int64_t wanted = CountTasks(resources, traffic, INT64_MAX);
  plan.bag_tasks = std::min(wanted, traits.bags);
  if (wanted == 1 || plan.bag_tasks >= std::min(wanted, resources.threads()))
    return;
  plan.column_tasks = std::max<int64_t>(
      1, std::min({DivideUp(std::min(wanted, resources.threads()), traits.bags),
                   table.row_bytes() / resources.tuning.bag_column_bytes,
                   DivideUp(table.columns, kColumnGrain)}));
}

}  // namespace

BagPlan PlanBags(const Table& table, const BagTraits& traits,
                 const Resources& resources) {
  BagPlan plan;
  plan.combine = traits.combine;
  plan.order.fills = traits.has_padding;
  ChooseSource(table, plan);
  ChooseOrder(table, resources.tuning, plan);
  ChooseTasks(table, traits, resources, plan);
  return plan;
}

std::string ToString(const BagPlan& plan) {
  std::string text = NameIn(kBagSourceNames, plan.source);
  const auto add = [&](bool applies, const auto&... words) {
    if (applies) absl::StrAppend(&text, ", ", words...);
  };
  add(plan.order.fills, "skips padding");
  add(plan.order.prefetch_rows != 0, "prefetch ",
      Counted(plan.order.prefetch_rows, "row"));
  add(plan.near_rows != plan.order.prefetch_rows, plan.near_rows,
      " of them whole");
  add(plan.column_tasks > 1, "shared columns");
  add(true, Counted(plan.bag_tasks * plan.column_tasks, "task"));
  return text;
}

std::array<Strips, 2> CutIntoStrips(const BagLoops::Reduce* loops,
                                    int64_t columns) {
  int widest = kStripSizes - 1;
  while (widest > 0 && (loops[widest] == nullptr || columns >> widest == 0))
    --widest;
  const Strips whole = {loops[widest], 0, columns >> widest};
  const int64_t rest = columns - (whole.count << widest);
  if (rest == 0) return {whole, Strips()};
  int last = 0;
  while (loops[last] == nullptr || int64_t{1} << last < rest) ++last;
  return {whole, Strips{loops[last], columns - (int64_t{1} << last), 1}};
}

}  // namespace pluck::internal
