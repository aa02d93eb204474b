#include "pluck/dispatch/tbb_context.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <memory>

#include "absl/cleanup/cleanup.h"
#include "oneapi/tbb/blocked_range.h"
#include "oneapi/tbb/info.h"
#include "oneapi/tbb/parallel_for.h"
#include "oneapi/tbb/partitioner.h"
#include "oneapi/tbb/task_arena.h"
#include "oneapi/tbb/task_group.h"
#include "pluck/base/once.h"
#include "pluck/dispatch/environment.h"
#include "pluck/dispatch/shares.h"
#include "pluck/dispatch/usable_cpus.h"

namespace pluck {
namespace {

using internal::Shares;
using Task = Shares::Task;

// Every planned call asks this, so it reads a flag and makes no system call.
std::atomic<bool> forked = false;
bool InForkedChild() { return forked.load(std::memory_order_relaxed); }

// At load time: the host may use oneTBB, and fork, before it first calls pluck.
[[maybe_unused]] const int kRegistered =
    pthread_atfork(/*prepare=*/nullptr, /*parent=*/nullptr,
                   [] { forked.store(true, std::memory_order_relaxed); });

// Runs the tasks that are left, with the workers of this thread's arena.
// Isolation keeps this thread from taking up the host's tasks while it waits,
// and keeps the host's cancellation from reaching ours.
void Spread(size_t runners, Shares& shares, Task task) {
  tbb::this_task_arena::isolate([&] {
    tbb::task_group_context group(tbb::task_group_context::isolated);
    tbb::parallel_for(
        tbb::blocked_range<size_t>(0, runners, 1),
        [&](const auto& range) { shares.Run(range.begin(), task); },
        tbb::simple_partitioner(), group);
  });
}

class TbbExecutor : public Executor {
 public:
  void ParallelFor(size_t count, Task task) final {
    const size_t runners = std::min(count, Concurrency());
    Shares shares(count, runners);
    try {
      if (runners > 1) RunInArena(runners, shares, task);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
      // oneTBB is out of memory, so what is left is done below. If the system
      // refuses it a thread it may throw on a worker, where nothing can catch.
    }
    shares.Run(0, task);
  }

 private:
  virtual void RunInArena(size_t runners, Shares& shares, Task task) = 0;
};

class InCallersArena final : public TbbExecutor {
 public:
  // An arena that the host has not sized has a slot for each CPU, as oneTBB
  // before 2022.3 knows nothing of quotas.
  size_t Concurrency() const override {
    if (InForkedChild()) return 1;
    const auto slots =
        static_cast<size_t>(tbb::this_task_arena::max_concurrency());
    const bool has_default_size =
        slots > quota_ &&
        slots == static_cast<size_t>(tbb::info::default_concurrency());
    return has_default_size ? quota_ : slots;
  }

 private:
  void RunInArena(size_t runners, Shares& shares, Task task) override {
    Spread(runners, shares, task);
  }

  const size_t quota_ = internal::CpuQuota();
};

class InOwnArena final : public TbbExecutor {
 public:
  explicit InOwnArena(size_t threads)
      : arena_(std::make_unique<tbb::task_arena>(static_cast<int>(threads))),
        threads_(threads) {}

  ~InOwnArena() override {
    // The arena's locks may be held by threads that a child does not have.
    // NOLINTNEXTLINE(bugprone-unused-return-value): it is leaked.
    if (InForkedChild()) static_cast<void>(arena_.release());
  }

  size_t Concurrency() const override { return InForkedChild() ? 1 : threads_; }

 private:
  // The arena keeps one slot for callers, and would make a second caller wait
  // for it. That caller works alone instead, until the slot is free.
  void RunInArena(size_t runners, Shares& shares, Task task) override {
    while (slot_is_taken_.exchange(true, std::memory_order_acquire)) {
      if (!shares.RunOne(task)) return;
    }
    const absl::Cleanup leave = [&] {
      slot_is_taken_.store(false, std::memory_order_release);
    };
    arena_->execute([&] { Spread(runners, shares, task); });
  }

  std::unique_ptr<tbb::task_arena> arena_;
  const size_t threads_;
  std::atomic<bool> slot_is_taken_ = false;
};

}  // namespace

Context TbbContext() {
  return Context().WithExecutor(
      &internal::Once([] { return InCallersArena(); }));
}

Context TbbContext(size_t threads) {
  if (threads == 0) threads = internal::ThisEnvironment().threads;
  if (threads == 0) threads = internal::CpuQuota();
  threads = std::min(threads, internal::CpusInAffinity());
  // oneTBB counts the CPUs only once, so it is not asked before it is needed.
  if (threads == 1 || InForkedChild()) return Context();
  return Context().WithExecutor(std::make_shared<InOwnArena>(
      std::min<size_t>(threads, tbb::info::default_concurrency())));
}

}  // namespace pluck
