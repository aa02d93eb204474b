#include "pluck/dispatch/tbb_context.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <memory>

#include "absl/base/no_destructor.h"
#include "oneapi/tbb/blocked_range.h"
#include "oneapi/tbb/info.h"
#include "oneapi/tbb/parallel_for.h"
#include "oneapi/tbb/partitioner.h"
#include "oneapi/tbb/task_arena.h"
#include "oneapi/tbb/task_group.h"
#include "pluck/dispatch/environment.h"

namespace pluck {
namespace {

using Task = absl::FunctionRef<void(size_t)>;

// Every planned call asks this, so it reads a flag and makes no system call.
bool InForkedChild() {
  static std::atomic<bool> forked = false;
  [[maybe_unused]] static const int registered =
      pthread_atfork(/*prepare=*/nullptr, /*parent=*/nullptr,
                     [] { forked.store(true, std::memory_order_relaxed); });
  return forked.load(std::memory_order_relaxed);
}

// Registers the handler at load time: the host may use oneTBB, and fork, before
// it first calls pluck.
[[maybe_unused]] const bool kForkedAtLoad = InForkedChild();

// Hands out each task once. A runner starts with a share of its own, so that it
// meets the same memory in each pass, and then helps with the other shares: a
// worker that wakes late holds nobody up.
class Shares {
 public:
  Shares(size_t tasks, size_t runners)
      : tasks_(tasks), shares_(std::min(runners, kMaxShares)) {
    for (size_t i = 0; i < shares_; ++i) {
      next_[i].store(Begin(i), std::memory_order_relaxed);
    }
  }

  void Run(size_t runner, Task task) {
    for (size_t step = 0; step < shares_; ++step) {
      const size_t share = (runner + step) % shares_;
      const size_t end = Begin(share + 1);
      while (next_[share].load(std::memory_order_relaxed) < end) {
        const size_t i = next_[share].fetch_add(1, std::memory_order_relaxed);
        if (i < end) task(i);
      }
    }
  }

 private:
  static constexpr size_t kMaxShares = 256;

  size_t Begin(size_t share) const { return tasks_ * share / shares_; }

  const size_t tasks_;
  const size_t shares_;
  std::atomic<size_t> next_[kMaxShares];
};

class TbbExecutor final : public Executor {
 public:
  // Uses the caller's arena.
  TbbExecutor() = default;

  explicit TbbExecutor(int threads)
      : arena_(std::make_unique<tbb::task_arena>(threads)), threads_(threads) {}

  ~TbbExecutor() override {
    // The arena's locks may be held by threads that a child does not have.
    if (InForkedChild()) static_cast<void>(arena_.release());
  }

  size_t Concurrency() const override {
    if (InForkedChild()) return 1;
    return arena_ ? threads_ : tbb::this_task_arena::max_concurrency();
  }

  void ParallelFor(size_t count, Task task) override {
    const size_t runners = std::min(count, Concurrency());
    Shares shares(count, runners);
    if (runners > 1) {
      try {
        const auto spread = [&] { Spread(runners, shares, task); };
        arena_ ? arena_->execute(spread) : spread();
      } catch (const std::exception&) {
        // oneTBB is out of memory or threads. What is left is done below.
      }
    }
    shares.Run(0, task);
  }

 private:
  // Isolation keeps this thread from taking up the host's tasks while it waits,
  // and keeps the host's cancellation from reaching ours.
  static void Spread(size_t runners, Shares& shares, Task task) {
    tbb::this_task_arena::isolate([&] {
      tbb::task_group_context group(tbb::task_group_context::isolated);
      tbb::parallel_for(
          tbb::blocked_range<size_t>(0, runners, 1),
          [&](const auto& range) { shares.Run(range.begin(), task); },
          tbb::simple_partitioner(), group);
    });
  }

  std::unique_ptr<tbb::task_arena> arena_;
  int threads_ = 0;
};

}  // namespace

Context TbbContext() {
  static absl::NoDestructor<TbbExecutor> executor;
  return Context().WithExecutor(executor.get());
}

Context TbbContext(size_t threads) {
  if (threads == 0) threads = internal::ThisEnvironment().threads;
  if (threads == 1 || InForkedChild()) return Context();
  const auto most = static_cast<size_t>(tbb::info::default_concurrency());
  const size_t count = threads == 0 ? most : std::min(threads, most);
  return Context().WithExecutor(
      std::make_shared<TbbExecutor>(static_cast<int>(count)));
}

}  // namespace pluck
