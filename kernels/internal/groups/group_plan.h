// The plan of a pass that counts keys, for GroupIndices, BinCount and Unique.
//
// Each task takes a range of the keys, and has a table of its own with a count
// for each group.

#ifndef PLUCK_KERNELS_INTERNAL_GROUPS_GROUP_PLAN_H_
#define PLUCK_KERNELS_INTERNAL_GROUPS_GROUP_PLAN_H_

#include <cstdint>
#include <string>

#include "pluck/dispatch/tasks.h"

namespace pluck::internal {

struct GroupPlan {
  // Where a task's keys start.
  int64_t StartOf(int64_t task, int64_t keys) const {
    return keys * task / tasks;
  }

  int64_t tasks = 1;
  // Consecutive keys are counted in this many copies of a small table, so that
  // an increment need not wait for the one before.
  int64_t copies = 1;
  bool prefetches = false;  // The places of keys that are still to come.
};

// If `places`, the positions of the keys are then written in the groups' order.
GroupPlan PlanGroups(int64_t keys, int64_t groups, bool places,
                     const Resources& resources);

// "copies of the counts, 2 tasks".
std::string ToString(const GroupPlan& plan);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_GROUPS_GROUP_PLAN_H_
