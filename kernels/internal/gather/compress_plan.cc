#include "pluck/kernels/internal/gather/compress_plan.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "pluck/kernels/internal/gather/copy_plan.h"
#include "pluck/kernels/internal/layout/plan_text.h"

namespace pluck::internal {

namespace {

bool SuitsCompress(const MaskedRows& selection, int64_t mask_size,
                   const Tuning& tuning) {
  const Addressing& rows = selection.rows;
  const int64_t row_bytes = rows.row_units();
  if (rows.kind != ElementKind::kPlain || !rows.row.IsLine(rows.width) ||
      (!IsLaneWidth(row_bytes) && row_bytes != 16) ||
      SuitsAcrossSlabs(rows, tuning)) {
    return false;
  }
  // For a sparse or short mask, it is faster to list the offsets once and share
  // them among the slabs.
  if (rows.slabs.size() > 1 &&
      (rows.picks <= tuning.block_rows / 2 || 4 * rows.picks < mask_size)) {
    return false;
  }
  // If the layout makes each row a separate load, loading every row pays only
  // when most rows are kept, or when short lines make each hit slow to find.
  const StridedLayout& candidates = selection.candidates;
  const ReadPlan read = PlanRead(candidates, row_bytes, tuning);
  const bool fetched_singly =
      candidates.line().size >= 64 &&
      (read.is_scalar() || (read.line_loop && row_bytes == 8));
  const int64_t least =
      std::max<int64_t>(tuning.dense_word_bits, fetched_singly ? 32 : 0);
  return rows.picks >= mask_size / 64 * least;
}

}  // namespace

std::optional<CompressPlan> PlanCompress(const MaskedRows& selection,
                                         int64_t mask_size,
                                         const Resources& resources) {
  const Tuning& tuning = resources.tuning;
  if (!SuitsCompress(selection, mask_size, tuning)) return std::nullopt;
  const Addressing& rows = selection.rows;
  const int64_t row_bytes = rows.row_units();
  CompressPlan plan;
  if (!selection.candidates.IsLine(row_bytes))
    plan.candidates = PlanRead(selection.candidates, row_bytes, tuning);
  plan.stores = ChooseStoreMode(tuning, rows.out_rows() * row_bytes,
                                StoreShape::kNarrowRows);
  plan.costs = {64 * (row_bytes + (plan.candidates ? 4 : 1)), row_bytes};
  const int64_t slabs = rows.slabs.size();
  const int64_t words = DivideUp(mask_size, 64);
  plan.tasks =
      CountTasks(resources, plan.costs.Of(slabs * words, rows.out_rows()),
                 slabs * DivideUp(words, tuning.chunk_words));
  return plan;
}

std::string ToString(const CompressPlan& plan) {
  return absl::StrCat(
      "compress, ",
      plan.candidates
          ? absl::StrCat("copies of ", ToString(*plan.candidates), ", ")
          : "",
      NameIn(kStoreModeNames, plan.stores), ", ", Counted(plan.tasks, "task"));
}

}  // namespace pluck::internal
