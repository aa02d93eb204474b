// Cuts work into tasks and runs them.

#ifndef PLUCK_KERNELS_PLAN_TASKS_H_
#define PLUCK_KERNELS_PLAN_TASKS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "pluck/dispatch/access.h"
#include "pluck/dispatch/context.h"

namespace pluck::internal {

inline int64_t DivideUp(int64_t a, int64_t b) {
  return a / b + (a % b != 0 ? 1 : 0);
}

// How many tasks suit `traffic` bytes of reading and writing that can be cut
// into at most `pieces`. 1 means that threads would not pay. They pay sooner
// when an earlier pass has just woken them.
inline int64_t CountTasks(const Context& context, double traffic,
                          int64_t pieces, bool awake = false) {
  // Enough that a thread which starts late or runs slowly delays little.
  constexpr size_t kTasksPerThread = 8;
  constexpr size_t kMostThreads = 4096;
  const Tuning& tuning = TuningOf(context);
  if (pieces < 2 ||
      (!awake && traffic < static_cast<double>(tuning.parallel_min_bytes))) {
    return 1;
  }
  const size_t threads = std::min(context.Concurrency(), kMostThreads);
  if (threads == 1) return 1;
  const double tasks =
      std::min({traffic / static_cast<double>(tuning.task_min_bytes),
                static_cast<double>(threads * kTasksPerThread),
                static_cast<double>(pieces)});
  return std::max<int64_t>(1, static_cast<int64_t>(tasks));
}

// Where part `i` starts when `total` is cut evenly into `parts`.
inline int64_t Share(int64_t total, int64_t parts, int64_t i) {
  return total / parts * i + total % parts * i / parts;
}

// Cuts [0, total) into `tasks` ranges that start at multiples of `grain`, and
// calls body(begin, end) for each that is not empty.
inline void ForEachRange(const Context& context, int64_t tasks, int64_t total,
                         int64_t grain,
                         absl::FunctionRef<void(int64_t, int64_t)> body) {
  if (total == 0) return;
  if (tasks == 1) return body(0, total);
  const int64_t grains = DivideUp(total, grain);
  Access::ExecutorOf(context)->ParallelFor(tasks, [&](size_t task) {
    const auto i = static_cast<int64_t>(task);
    const int64_t begin = Share(grains, tasks, i) * grain;
    const int64_t end = std::min(total, Share(grains, tasks, i + 1) * grain);
    if (begin < end) body(begin, end);
  });
}

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_PLAN_TASKS_H_
