#include "pluck/dispatch/tasks.h"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <limits>

namespace pluck::internal {
namespace {

// Keeps the products of counts of tasks far from overflow.
constexpr size_t kMostThreads = 4096;

// Waking a thread that sleeps costs the caller 5 to 10 microseconds, and the
// thread arrives much later still. That takes this many times the traffic that
// repays threads which are awake.
constexpr double kTimesToWake = 6;

// This thread's latest calls that could have used threads, if they came without
// a pause. Once they add up to enough traffic, they have repaid the waking.
class Burst {
 public:
  // Adds a call, and returns the traffic of the whole burst.
  double Add(double traffic) {
    constexpr std::chrono::microseconds kPause(500);
    const Clock::time_point now = Clock::now();
    traffic_ = traffic + (now - latest_ < kPause ? traffic_ : 0);
    latest_ = now;
    return traffic_;
  }

  void NoteThatThreadsRan() {
    traffic_ = std::numeric_limits<double>::infinity();
    latest_ = Clock::now();
  }

 private:
  using Clock = std::chrono::steady_clock;

  double traffic_ = 0;
  Clock::time_point latest_ = {};
};

thread_local Burst burst;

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

bool Resources::RepaysWaking(double traffic) const {
  const auto least = static_cast<double>(tuning.parallel_min_bytes);
  if (awake || traffic >= kTimesToWake * least) return true;
  if (traffic < least) return false;
  const Executor* const executor =
      context_ != nullptr ? Access::ExecutorOf(*context_) : nullptr;
  return executor == nullptr || !executor->SleepsWhenIdle() ||
         burst.Add(traffic) >= kTimesToWake * least;
}

int64_t CountTasks(const Resources& resources, double traffic, int64_t pieces) {
  const Tuning& tuning = resources.tuning;
  if (pieces < 2 || !resources.RepaysWaking(traffic) ||
      resources.threads() == 1)
    return 1;
  const double tasks = std::min(
      {traffic / static_cast<double>(tuning.task_min_bytes),
       static_cast<double>(resources.threads() * tuning.tasks_per_thread),
       static_cast<double>(pieces)});
  // One task more than the threads can share evenly would take a round of its
  // own.
  const int64_t count = std::max<int64_t>(1, static_cast<int64_t>(tasks));
  return count > resources.threads() && count < pieces
             ? count - count % resources.threads()
             : count;
}

void ForEachRange(const Context& context, int64_t tasks, int64_t total,
                  int64_t grain,
                  absl::FunctionRef<void(int64_t, int64_t)> body) {
  if (total == 0) return;
  if (tasks == 1) return body(0, total);
  const int64_t grains = DivideUp(total, grain);
  Executor& executor = *Access::ExecutorOf(context);
  executor.ParallelFor(tasks, [&](size_t task) {
    const auto i = static_cast<int64_t>(task);
    const int64_t begin = StartOfPart(grains, tasks, i) * grain;
    const int64_t end =
        std::min(total, StartOfPart(grains, tasks, i + 1) * grain);
    if (begin < end) body(begin, end);
  });
  if (executor.SleepsWhenIdle()) burst.NoteThatThreadsRan();
}

}  // namespace pluck::internal
