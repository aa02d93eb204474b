#include "pluck/tests/support/hosts.h"

#include <algorithm>
#include <numeric>
#include <random>
#include <thread>

#include "pluck/dispatch/access.h"
#include "pluck/dispatch/tuning.h"

namespace pluck::testing {
namespace {

class Reordering final : public Executor {
 public:
  explicit Reordering(bool shuffle) : shuffle_(shuffle) {}

  void ParallelFor(size_t count,
                   absl::FunctionRef<void(size_t)> task) override {
    std::vector<size_t> order(count);
    std::iota(order.rbegin(), order.rend(), 0);
    if (shuffle_)
      std::shuffle(order.begin(), order.end(), std::minstd_rand(count + 1));
    for (const size_t i : order) task(i);
  }

  size_t Concurrency() const override { return shuffle_ ? 5 : 2; }

 private:
  bool shuffle_;
};

class Threads final : public Executor {
 public:
  explicit Threads(size_t threads) : threads_(threads) {}

  void ParallelFor(size_t count,
                   absl::FunctionRef<void(size_t)> task) override {
    const auto run = [&](size_t first) {
      for (size_t i = first; i < count; i += threads_) task(i);
    };
    std::vector<std::thread> others;
    for (size_t i = 1; i < threads_; ++i) others.emplace_back(run, i);
    run(0);
    for (std::thread& other : others) other.join();
  }

  size_t Concurrency() const override { return threads_; }

 private:
  size_t threads_;
};

#if defined(__aarch64__)
constexpr uint64_t kFlushBits = 1 << 24;

uint64_t GetMode() {
  uint64_t mode;
  asm volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}

void SetMode(uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode)); }
#else
constexpr uint64_t kFlushBits = 0x8040;

uint64_t GetMode() { return __builtin_ia32_stmxcsr(); }

void SetMode(uint64_t mode) {
  __builtin_ia32_ldmxcsr(static_cast<unsigned>(mode));
}
#endif

}  // namespace

std::shared_ptr<Executor> BackwardsExecutor() {
  return std::make_shared<Reordering>(false);
}

std::shared_ptr<Executor> ShufflingExecutor() {
  return std::make_shared<Reordering>(true);
}

std::shared_ptr<Executor> ThreadExecutor(size_t threads) {
  return std::make_shared<Threads>(threads);
}

std::vector<Context> EveryContext() {
  std::vector<Context> contexts;
  for (const Target target : Target::Supported()) {
    for (const auto& executor :
         {std::shared_ptr<Executor>(), BackwardsExecutor(), ShufflingExecutor(),
          ThreadExecutor(2)}) {
      contexts.push_back(Context().WithTarget(target).WithExecutor(executor));
    }
  }
  return contexts;
}

Context Eager(const Context& context) {
  internal::Tuning tuning = internal::Access::TuningOf(context);
  tuning.parallel_min_bytes = tuning.tiny_bytes = 0;
  tuning.task_min_bytes = 1;
  tuning.chunk_words = 1;
  return internal::Access::WithTuning(context, tuning);
}

void CountingExecutor::ParallelFor(size_t count,
                                   absl::FunctionRef<void(size_t)> task) {
  ++uses_;
  Threads(2).ParallelFor(count, task);
}

void* CountingAllocator::Allocate(size_t bytes) {
  if (successes_-- <= 0) return nullptr;
  total_bytes_ += static_cast<int64_t>(bytes);
  live_bytes_ += static_cast<int64_t>(bytes);
  return ::operator new(bytes);
}

void CountingAllocator::Deallocate(void* block, size_t bytes) {
  live_bytes_ -= static_cast<int64_t>(bytes);
  ::operator delete(block);
}

FlushToZero::FlushToZero() : saved_(GetMode()) { SetMode(saved_ | kFlushBits); }

FlushToZero::~FlushToZero() { SetMode(saved_); }

std::vector<bool> FloatBehaviour() {
  const volatile float one = 1, tiny = 1e-20F, denormal = 1e-40F;
  const volatile float up = one + tiny, down = one - tiny, out = -one - tiny;
  const volatile float kept = denormal * 1e20F;
  return {up == 1, down == 1, out == -1, kept != 0};
}

}  // namespace pluck::testing
