// Cuts work into tasks, and runs them on a context's executor. Internal.
//
//   const int64_t tasks = CountTasks(ResourcesOf(context), traffic, rows);
//   ForEachRange(context, tasks, rows, /*grain=*/1,
//                [&](int64_t begin, int64_t end) { ... });

#ifndef PLUCK_DISPATCH_TASKS_H_
#define PLUCK_DISPATCH_TASKS_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "pluck/dispatch/access.h"
#include "pluck/dispatch/context.h"
#include "pluck/dispatch/tuning.h"

namespace pluck::internal {

// All that a planner may know of where a call runs.
struct Resources {
  const Tuning& tuning;
  int64_t threads = 1;
  // An earlier pass has just used the threads, so they cost little to start.
  bool awake = false;
};

Resources ResourcesOf(const Context& context);

inline int64_t DivideUp(int64_t a, int64_t b) {
  return a / b + (a % b != 0 ? 1 : 0);
}

// How many tasks suit `traffic` bytes of reading and writing that can be cut
// into at most `pieces`. 1 means that threads would not pay.
int64_t CountTasks(const Resources& resources, double traffic, int64_t pieces);

// Cuts [0, total) into `tasks` ranges that start at multiples of `grain`, and
// calls body(begin, end) for each that is not empty.
void ForEachRange(const Context& context, int64_t tasks, int64_t total,
                  int64_t grain,
                  absl::FunctionRef<void(int64_t, int64_t)> body);

}  // namespace pluck::internal

#endif  // PLUCK_DISPATCH_TASKS_H_
