#include "pluck/dispatch/tbb_context.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <memory>

#include "absl/cleanup/cleanup.h"
#include "oneapi/tbb/blocked_range.h"
#include "oneapi/tbb/global_control.h"
#include "oneapi/tbb/info.h"
#include "oneapi/tbb/parallel_for.h"
#include "oneapi/tbb/partitioner.h"
#include "oneapi/tbb/task_arena.h"
#include "oneapi/tbb/task_group.h"
#include "pluck/base/once.h"
#include "pluck/dispatch/environment.h"
#include "pluck/dispatch/shares.h"
#include "pluck/dispatch/tbb/crew.h"
#include "pluck/dispatch/tbb/process_cpus.h"
#include "pluck/dispatch/tbb/threads.h"
#include "pluck/dispatch/usable_cpus.h"

namespace pluck {
namespace {

using internal::InForkedChild;
using internal::kNoCpuLimit;
using internal::Shares;
using Task = Shares::Task;

size_t DefaultSlots() { return tbb::info::default_concurrency(); }

// The most threads that oneTBB's pool gives a call, the caller's among them.
size_t PoolLimit() {
  return tbb::global_control::active_value(
      tbb::global_control::max_allowed_parallelism);
}

// Runs the tasks that are left, with the other threads of this thread's arena.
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
      // oneTBB is out of memory, so what is left is done below.
    }
    shares.Run(0, task);
  }

  bool SleepsWhenIdle() const final { return true; }

  // It may leave tasks undone.
  virtual void RunInArena(size_t runners, Shares& shares, Task task) = 0;
};

class InOwnArena final : public TbbExecutor {
 public:
  explicit InOwnArena(size_t threads) : slots_(threads), threads_(threads) {}

  ~InOwnArena() override {
    // A forked child has neither the threads, nor any lock that they held.
    // NOLINTNEXTLINE(bugprone-unused-return-value): it is leaked.
    if (InForkedChild()) static_cast<void>(crew_.release());
  }

  // oneTBB's own count of CPUs is too low if the main thread is pinned, so the
  // pool's limit applies only if a global_control has changed it.
  size_t Concurrency() const override {
    if (InForkedChild()) return 1;
    const size_t limit = PoolLimit();
    return std::min(threads_.load(std::memory_order_relaxed),
                    limit == DefaultSlots() ? kNoCpuLimit : limit);
  }

  // The arena has one slot for callers. A second caller does not wait for it,
  // but works alone until the slot is free.
  void RunInArena(size_t runners, Shares& shares, Task task) override {
    // The count may have fallen since the caller asked for it.
    runners = std::min(runners, threads_.load(std::memory_order_relaxed));
    while (slot_is_taken_.exchange(true, std::memory_order_acquire)) {
      if (!shares.RunOne(task)) return;
    }
    const absl::Cleanup leave = [&] {
      slot_is_taken_.store(false, std::memory_order_release);
    };
    if (!crew_) crew_ = std::make_unique<internal::Crew>(slots_);
    if (const size_t threads = crew_->Hire(runners - 1) + 1; threads < runners)
      threads_.store(runners = threads, std::memory_order_relaxed);
    crew_->arena().execute([&] { Spread(runners, shares, task); });
  }

 private:
  const size_t slots_;
  std::atomic<size_t> threads_;  // It falls if the system refuses one.
  std::atomic<bool> slot_is_taken_ = false;
  std::unique_ptr<internal::Crew> crew_;
};

// An arena asks oneTBB for a worker in each of its slots, however little work
// it has. So a call goes to a spare arena instead, if the caller's has a slot
// for more CPUs than the process may use, or if its workers cannot be started.
class InCallersArena final : public TbbExecutor {
 public:
  size_t Concurrency() const override {
    if (InForkedChild()) return 1;
    const size_t slots = tbb::this_task_arena::max_concurrency();
    const size_t threads = std::min({slots, PoolLimit(), chosen_});
    return UsesSpare(slots) ? std::min(threads, spare_.Concurrency()) : threads;
  }

  void RunInArena(size_t runners, Shares& shares, Task task) override {
    const size_t slots = tbb::this_task_arena::max_concurrency();
    if (UsesSpare(slots)) return spare_.RunInArena(runners, shares, task);
    // The whole pool is needed even for a small arena: oneTBB adds up what all
    // arenas ask for, and they go on asking for a while after their last task.
    if (HasWorkers(PoolLimit() - 1)) {
      Spread(runners, shares, task);
    } else if (was_refused_) {
      spare_.RunInArena(runners, shares, task);
    }
  }

 private:
  bool UsesSpare(size_t slots) const {
    return was_refused_ || (slots > usable_ && slots == DefaultSlots());
  }

  // Starts them if need be. A caller does not wait for another to do that.
  bool HasWorkers(size_t count) {
    if (count <= workers_) return true;
    if (is_starting_.exchange(true)) return false;
    if (!was_refused_ && count > workers_) {
      was_refused_ = !internal::StartTbbWorkers(count);
      if (!was_refused_) workers_ = count;
    }
    is_starting_ = false;
    return !was_refused_;
  }

  const size_t chosen_ = internal::ThisEnvironment().threads != 0
                             ? internal::ThisEnvironment().threads
                             : kNoCpuLimit;
  // oneTBB before 2022.3 knows nothing of quotas.
  const size_t usable_ =
      chosen_ != kNoCpuLimit ? chosen_ : internal::CpuQuota();
  InOwnArena spare_{std::min(usable_, internal::AffinityMask().count())};

  std::atomic<size_t> workers_ = 0;  // That are known to exist.
  std::atomic<bool> is_starting_ = false;
  std::atomic<bool> was_refused_ = false;
};

}  // namespace

Context TbbContext() {
  return Context().WithExecutor(
      &internal::Once([] { return InCallersArena(); }));
}

Context TbbContext(size_t threads) {
  if (threads == 0) threads = internal::ThisEnvironment().threads;
  if (threads == 0) threads = internal::CpuQuota();
  if (threads == 1 || InForkedChild()) return Context();
  threads = std::min(threads, internal::ProcessCpus().count());
  if (threads == 1) return Context();
  return Context().WithExecutor(std::make_shared<InOwnArena>(threads));
}

}  // namespace pluck
