// Keeps the first total of int32 that overflows, so that the error does not
// depend on the executor.

#ifndef PLUCK_KERNELS_INTERNAL_BAGS_FIRST_OVERFLOW_H_
#define PLUCK_KERNELS_INTERNAL_BAGS_FIRST_OVERFLOW_H_

#include <cstdint>
#include <mutex>
#include <optional>
#include <tuple>

#include "absl/status/status.h"
#include "pluck/base/status.h"

namespace pluck::internal {

class FirstOverflow {
 public:
  // A running sum of this bag does not fit in int64.
  void OfSum(int64_t bag) { Offer({bag, kNoColumn, 0}); }

  // A finished total does not fit in the result's int32.
  void OfResult(int64_t bag, int64_t column, int64_t total) {
    Offer({bag, column, total});
  }

  // Call this only after all tasks have finished.
  absl::Status status() const {
    if (!first_) return absl::OkStatus();
    const auto [bag, column, total] = *first_;
    if (column == kNoColumn)
      return Invalid("a sum of bag ", bag, " overflows int64");
    return Invalid("the total ", total, " of bag ", bag, " in column ", column,
                   " does not fit int32: ask for a result of int64");
  }

 private:
  using Overflow = std::tuple<int64_t, int64_t, int64_t>;
  static constexpr int64_t kNoColumn = -1;

  void Offer(const Overflow& overflow) {
    const std::lock_guard lock(mutex_);
    if (!first_ || overflow < *first_) first_ = overflow;
  }

  std::mutex mutex_;
  std::optional<Overflow> first_;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_BAGS_FIRST_OVERFLOW_H_
