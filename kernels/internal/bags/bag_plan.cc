#include "pluck/kernels/internal/bags/bag_plan.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "pluck/kernels/internal/layout/plan_text.h"
#include "pluck/kernels/internal/picks/row_prefetch.h"

namespace pluck::internal {

namespace {

// A loop reads up to this much of a row before it goes on to the next.
constexpr int64_t kStripBytes = 512;

// Reducing a row is so much faster than copying it that prefetches must run
// this many times as far ahead.
constexpr int64_t kFartherAhead = 4;

// A pick in a block may need 26 bytes of stack. Beside other buffers, there is
// room for this many.
constexpr int64_t kShortBlock = 128;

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
  plan.element = FusedElementOf(*table.quantized);
}

void ChooseOrder(const Table& table, const Tuning& tuning, BagPlan& plan) {
  const int64_t row_bytes = std::max<int64_t>(table.row_bytes(), 1);
  // The cache must hold a block's rows from one strip to the next.
  constexpr int64_t kFewestRows = 16;
  plan.order.block_rows =
      std::min(tuning.block_rows,
               std::max(kFewestRows,
                        tuning.tile_bytes / std::min(row_bytes, kPanelBytes)));
  if (plan.reads_a_buffer())
    plan.order.block_rows = std::min(plan.order.block_rows, kShortBlock);
  if (plan.source == BagSource::kStaged) return;
  const BagPrefetch prefetch =
      PlanBagPrefetch(tuning, table.rows, row_bytes, table.columns);
  plan.order.prefetch_rows = prefetch.rows;
  plan.near_rows = plan.reads_a_buffer() ? prefetch.rows : prefetch.near_rows;
}

void ChooseTasks(const Table& table, const BagTraits& traits,
                 const Resources& resources, BagPlan& plan) {
  const double traffic =
      BagTraffic(traits.picks, traits.bags, table.columns, table.total_bytes());
  const int64_t wanted = CountTasks(resources, traffic, INT64_MAX);
  plan.bag_tasks = std::min(wanted, traits.bags);
  if (wanted == 1 || plan.bag_tasks >= std::min(wanted, resources.threads()))
    return;
  plan.column_tasks = std::max<int64_t>(
      1, std::min({DivideUp(std::min(wanted, resources.threads()), traits.bags),
                   table.row_bytes() / resources.tuning.bag_column_bytes,
                   DivideUp(table.columns, table.column_grain())}));
}

std::string TextOf(const BagPrefetch& prefetch) {
  if (prefetch.rows == 0) return "";
  std::string text = absl::StrCat(", prefetch ", Counted(prefetch.rows, "row"));
  if (prefetch.near_rows != prefetch.rows)
    absl::StrAppend(&text, ", ", prefetch.near_rows, " of them whole");
  return text;
}

}  // namespace

BagPrefetch PlanBagPrefetch(const Tuning& tuning, int64_t rows,
                            int64_t row_bytes, int64_t columns) {
  int64_t bytes = 0;
  if (__builtin_mul_overflow(rows, row_bytes, &bytes)) bytes = INT64_MAX;
  const int64_t strip_bytes = std::min(row_bytes, kStripBytes);
  if (RowsToPrefetch(tuning, bytes, tuning.bag_prefetch_bytes, strip_bytes) ==
      0)
    return {};
  const int64_t far =
      RowsAhead(tuning, kFartherAhead * tuning.prefetch_bytes, strip_bytes);
  if (tuning.bag_near_bytes == 0) return {far, far};
  // A strip of narrow elements is shorter than kStripBytes.
  const int64_t strips = std::max<int64_t>(1, columns / kMostStripColumns);
  const int64_t step_bytes = std::min(strip_bytes, DivideUp(row_bytes, strips));
  return {far,
          std::min(far, RowsAhead(tuning, tuning.bag_near_bytes, step_bytes))};
}

BagPlan ForStridedRows(BagPlan plan) {
  plan.order.block_rows = std::min(plan.order.block_rows, kShortBlock);
  plan.panel_bytes = kPanelBytes / 2;
  return plan;
}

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
  return absl::StrCat(NameIn(kBagSourceNames, plan.source),
                      plan.order.fills ? ", skips padding" : "",
                      TextOf({plan.order.prefetch_rows, plan.near_rows}),
                      plan.column_tasks > 1 ? ", shared columns, " : ", ",
                      Counted(plan.bag_tasks * plan.column_tasks, "task"));
}

std::string ToString(const DirectBagPlan& plan) {
  return absl::StrCat("direct bags", TextOf(plan.prefetch), ", ",
                      Counted(plan.tasks, "task"));
}

}  // namespace pluck::internal
