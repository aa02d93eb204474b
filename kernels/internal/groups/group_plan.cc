#include "pluck/kernels/internal/groups/group_plan.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "pluck/kernels/internal/layout/plan_text.h"
#include "pluck/kernels/internal/simd/loops.h"

namespace pluck::internal {

GroupPlan PlanGroups(int64_t keys, int64_t groups, bool places,
                     const Resources& resources) {
  constexpr int64_t kFewGroups = 1200;
  GroupPlan plan;
  // A task's table must cost less than its keys do.
  const int64_t most = 2 * keys / (groups + 1);
  plan.tasks = CountTasks(resources,
                          static_cast<double>(keys) * (places ? 32 : 12), most);
  if (plan.tasks > 1) plan.tasks = std::min(plan.tasks, resources.threads());
  if (groups <= kFewGroups && keys / plan.tasks >= 16 * (groups + 1))
    plan.copies = 4;
  // Looking ahead doubles the cost of a key. It gains only if the caches cannot
  // hold the line that each group is writing to. The last cache counts as four
  // times the size from which a scatter prefetches.
  plan.prefetches = places && std::min(8 * keys, kCacheLine / 4 * groups) >=
                                  resources.tuning.scatter_prefetch_bytes;
  return plan;
}

std::string ToString(const GroupPlan& plan) {
  return absl::StrCat(plan.copies > 1 ? "copies of the counts, " : "counts, ",
                      plan.prefetches ? "prefetch places, " : "",
                      Counted(plan.tasks, "task"));
}

}  // namespace pluck::internal
