#include "pluck/kernels/internal/gather/dense_copy.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "pluck/kernels/internal/layout/plan_text.h"
#include "pluck/kernels/internal/layout/stack_array.h"

namespace pluck::internal {

std::optional<DensePlan> PlanDenseCopy(const Addressing& rows,
                                       const StridedLayout& elements,
                                       bool may_allocate,
                                       const Resources& resources) {
  const Tuning& tuning = resources.tuning;
  // A single pick reads no element twice, so a copy gains nothing. Also,
  // JoinSlabsOfOneRow could give the copy and the data rows that do not match.
  if (rows.picks == 1 || rows.kind != ElementKind::kPlain ||
      rows.row.IsLine(rows.width))
    return std::nullopt;
  // A tiny call must fit a small stack, and has little to gain.
  if (rows.out_elements() <= kTinyElements) return std::nullopt;
  const ReadPlan row = PlanRead(rows.row, rows.width, tuning);
  if (row.piece_elements * rows.width >= kWideRowBytes) return std::nullopt;

  DensePlan plan;
  plan.read = PlanRead(elements, rows.width, tuning);
  plan.uses_scratch =
      may_allocate && rows.data_bytes <= tuning.dense_scratch_bytes;
  // `passes` is the least output that repays a copy, in multiples of the data's
  // size. It is much lower if the copy can transpose tiles of narrow elements
  // while the rows must be read one element at a time.
  const bool is_faster = plan.read.tiled_dim && rows.width <= 4 &&
                         row.is_scalar() &&
                         !ContiguousDim(rows.slabs, rows.width);
  const double passes =
      static_cast<double>(tuning.dense_min_percent) / 100 *
          (is_faster ? 0.2 * static_cast<double>(rows.width) : 1) +
      (plan.uses_scratch ? 0 : 1.5);
  if (static_cast<double>(rows.out_elements()) <
      passes * static_cast<double>(elements.size())) {
    return std::nullopt;
  }
  // Tasks start at whole tiles, unless that would leave too few.
  const double traffic = 2.0 * static_cast<double>(rows.data_bytes) +
                         4.0 * static_cast<double>(elements.size());
  plan.grain = kCacheLine;
  if (plan.read.tiled_dim) {
    plan.grain = elements.SizeFrom(*plan.read.tiled_dim + 1) * kTileSideBytes /
                 rows.width;
  }
  plan.tasks = CountTasks(resources, traffic, elements.size() / plan.grain);
  return plan;
}

std::string ToString(const DensePlan& plan) {
  return absl::StrCat(
      plan.uses_scratch ? "dense copy to scratch" : "dense copy in the output",
      ", ", ToString(plan.read), ", ", Counted(plan.tasks, "task"));
}

void RunDenseCopy(const Context& context, const DensePlan& plan,
                  const StridedLayout& elements, int64_t width,
                  const void* data, uint8_t* out) {
  const StridedReader reader(TargetOf(context), plan.read, elements, width);
  ForEachRange(context, plan.tasks, elements.size(), plan.grain,
               [&](int64_t begin, int64_t end) {
                 reader.Read(static_cast<const uint8_t*>(data), begin,
                             end - begin, out + begin * width);
               });
}

}  // namespace pluck::internal
