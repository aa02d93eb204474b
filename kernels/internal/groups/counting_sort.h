// Counts the keys of each group, and then may sort their positions by group.

#ifndef PLUCK_KERNELS_INTERNAL_GROUPS_COUNTING_SORT_H_
#define PLUCK_KERNELS_INTERNAL_GROUPS_COUNTING_SORT_H_

#include <cstdint>
#include <optional>

#include "absl/status/status.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/internal/call/scratch.h"
#include "pluck/kernels/internal/groups/group_plan.h"
#include "pluck/kernels/internal/groups/group_reader.h"
#include "pluck/kernels/internal/simd/group_loops.h"

namespace pluck::internal {

// A contiguous vector of int64 or int32.
struct IndexVector {
  uint8_t* data;
  int64_t width;
};

class CountingSort {
 public:
  // All arguments must outlive this.
  CountingSort(const Context& context, const GroupPlan& plan,
               const GroupReader& reader)
      : context_(context),
        plan_(plan),
        reader_(reader),
        loops_(GetGroupLoops(TargetOf(context))),
        pitch_((reader.groups() + 16) & -16) {}

  // This comes first. It fails for a bad key, or if there is no memory.
  absl::Status Count();

  // Adds up the tasks' counts, and returns the count of each group.
  const uint32_t* Totals();

  // In place of Totals: writes where each group starts, and then the number of
  // keys that are not left out, which it returns.
  int64_t WriteOffsets(const IndexVector& offsets);

  // After WriteOffsets, which returned `kept`.
  absl::Status WriteOrder(const IndexVector& order, int64_t kept);

 private:
  uint32_t* TableOf(int64_t task) const {
    return tables_ + task * plan_.copies * pitch_;
  }
  std::optional<BadIndex> CountPart(int64_t task) const;
  int64_t TasksForTables() const;
  // Calls visit(task), which returns its first bad key, for each task.
  template <typename Visit>
  absl::Status ForEachTask(const Visit& visit) const;

  static constexpr int64_t kFewCounts = 2048;

  const Context& context_;
  const GroupPlan& plan_;
  const GroupReader& reader_;
  const GroupLoops& loops_;
  // A table has an entry for each group, and one for the keys that are left
  // out. Entries are counts, and then where each group's next position goes.
  const int64_t pitch_;
  uint32_t* tables_ = nullptr;
  ScratchBlock scratch_;
  alignas(kCacheLine) uint32_t few_[kFewCounts];
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_GROUPS_COUNTING_SORT_H_
