#include "pluck/dispatch/tasks.h"

#include <algorithm>
#include <cstddef>

namespace pluck::internal {
namespace {

// Keeps the products of counts of tasks far from overflow.
constexpr size_t kMostThreads = 4096;

// Where part `i` starts when `total` is cut evenly into `parts`.
int64_t StartOfPart(int64_t total, int64_t parts, int64_t i) {
  return total / parts * i + total % parts * i / parts;
}

}  // namespace

int64_t Resources::threads() const {
  if (threads_ == 0) {
    threads_ =
        static_cast<int64_t>(std::min(context_->Concurrency(), kMostThreads));
  }
  return threads_;
}

int64_t CountTasks(const Resources& resources, double traffic, int64_t pieces) {
  const Tuning& tuning = resources.tuning;
  const bool repays_waking =
      resources.awake ||
      traffic >= static_cast<double>(tuning.parallel_min_bytes);
  if (pieces < 2 || !repays_waking || resources.threads() == 1) return 1;
  const double tasks = std::min(
      {traffic / static_cast<double>(tuning.task_min_bytes),
       static_cast<double>(resources.threads() * tuning.tasks_per_thread),
       static_cast<double>(pieces)});
  return std::max<int64_t>(1, static_cast<int64_t>(tasks));
}

void ForEachRange(const Context& context, int64_t tasks, int64_t total,
                  int64_t grain,
                  absl::FunctionRef<void(int64_t, int64_t)> body) {
  if (total == 0) return;
  if (tasks == 1) return body(0, total);
  const int64_t grains = DivideUp(total, grain);
  Access::ExecutorOf(context)->ParallelFor(tasks, [&](size_t task) {
    const auto i = static_cast<int64_t>(task);
    const int64_t begin = StartOfPart(grains, tasks, i) * grain;
    const int64_t end =
        std::min(total, StartOfPart(grains, tasks, i + 1) * grain);
    if (begin < end) body(begin, end);
  });
}

}  // namespace pluck::internal
