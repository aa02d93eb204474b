// Cuts work into tasks, and runs them on a context's executor. Internal.
//
//   const int64_t tasks = CountTasks(Resources(context), traffic, rows);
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
class Resources {
 public:
  Resources(const Tuning& given, int64_t threads = 1)  // NOLINT: implicit.
      : tuning(given), threads_(threads) {}

  // The context must outlive this.
  explicit Resources(const Context& context)
      : tuning(TuningOf(context)), context_(&context) {}

  // An executor may take a lock to count its threads, so it is asked once, and
  // only by a call that is large enough to split.
  int64_t threads() const;

  // Whether a pass with this much traffic should start the threads. The traffic
  // also counts towards waking them for this thread's next passes.
  bool RepaysWaking(double traffic) const;

  const Tuning& tuning;
  // An earlier pass has just used the threads, so they cost little to start.
  bool awake = false;

 private:
  const Context* context_ = nullptr;
  mutable int64_t threads_ = 0;  // 0 until the executor has been asked.
};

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
