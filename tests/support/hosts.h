// Executors, allocators and floating-point modes that a host might bring.

#ifndef PLUCK_TESTS_SUPPORT_HOSTS_H_
#define PLUCK_TESTS_SUPPORT_HOSTS_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "pluck/dispatch/context.h"

namespace pluck::testing {

// These run the tasks one after another, backwards or in a random order. A task
// that spills into its neighbour's output then spoils what is already there.
std::shared_ptr<Executor> BackwardsExecutor();
std::shared_ptr<Executor> ShufflingExecutor();

// Runs the tasks on std::threads, which ThreadSanitizer understands.
std::shared_ptr<Executor> ThreadExecutor(size_t threads);

// Every target, serial and with each of the three executors above.
std::vector<Context> EveryContext();

// Returns `context` with a tuning that cuts even the smallest work into tasks.
Context Eager(const Context& context);

// Counts its uses, and runs the tasks on two threads.
class CountingExecutor final : public Executor {
 public:
  void ParallelFor(size_t count, absl::FunctionRef<void(size_t)> task) override;
  size_t Concurrency() const override { return 4; }

  int uses() const { return uses_; }

 private:
  int uses_ = 0;
};

// Counts bytes, and fails once `successes` allocations have been made.
class CountingAllocator final : public Allocator {
 public:
  explicit CountingAllocator(int64_t successes = INT64_MAX)
      : successes_(successes) {}

  void* Allocate(size_t bytes) override;
  void Deallocate(void* block, size_t bytes) override;

  int64_t total_bytes() const { return total_bytes_; }
  int64_t live_bytes() const { return live_bytes_; }

 private:
  std::atomic<int64_t> successes_;
  std::atomic<int64_t> total_bytes_ = 0;
  std::atomic<int64_t> live_bytes_ = 0;
};

// Makes this thread treat denormals as zero while it lives.
class FlushToZero {
 public:
  FlushToZero();
  FlushToZero(const FlushToZero&) = delete;
  FlushToZero& operator=(const FlushToZero&) = delete;
  ~FlushToZero();

 private:
  uint64_t saved_;
};

// How this thread rounds three sums, and whether it keeps a denormal.
std::vector<bool> FloatBehaviour();

}  // namespace pluck::testing

#endif  // PLUCK_TESTS_SUPPORT_HOSTS_H_
