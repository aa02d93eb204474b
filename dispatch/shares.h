// Shares the tasks of one call among the threads of an executor. Internal.

#ifndef PLUCK_DISPATCH_SHARES_H_
#define PLUCK_DISPATCH_SHARES_H_

#include <algorithm>
#include <atomic>
#include <cstddef>

#include "absl/functional/function_ref.h"

namespace pluck::internal {

// Hands out each task once. A runner starts with a share of its own, so that it
// meets the same memory in each pass, and then helps with the other shares: a
// worker that wakes late holds nobody up.
class Shares {
 public:
  using Task = absl::FunctionRef<void(size_t)>;

  Shares(size_t tasks, size_t runners)
      : tasks_(tasks), shares_(std::min(runners, kMaxShares)) {
    for (size_t i = 0; i < shares_; ++i) {
      next_[i].store(Begin(i), std::memory_order_relaxed);
    }
  }

  void Run(size_t runner, Task task) {
    for (size_t step = 0; step < shares_; ++step) {
      while (RunOneOf((runner + step) % shares_, task)) {
      }
    }
  }

  // Returns false if there was no task left.
  bool RunOne(Task task) {
    for (size_t share = 0; share < shares_; ++share) {
      if (RunOneOf(share, task)) return true;
    }
    return false;
  }

 private:
  static constexpr size_t kMaxShares = 256;

  size_t Begin(size_t share) const { return tasks_ * share / shares_; }

  bool RunOneOf(size_t share, Task task) {
    const size_t end = Begin(share + 1);
    if (next_[share].load(std::memory_order_relaxed) >= end) return false;
    const size_t i = next_[share].fetch_add(1, std::memory_order_relaxed);
    if (i < end) task(i);
    return i < end;
  }

  const size_t tasks_;
  const size_t shares_;
  std::atomic<size_t> next_[kMaxShares];
};

}  // namespace pluck::internal

#endif  // PLUCK_DISPATCH_SHARES_H_
