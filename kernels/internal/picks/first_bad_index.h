// Keeps the earliest of the bad indices that tasks meet, so that the error does
// not depend on the executor.

#ifndef PLUCK_KERNELS_INTERNAL_PICKS_FIRST_BAD_INDEX_H_
#define PLUCK_KERNELS_INTERNAL_PICKS_FIRST_BAD_INDEX_H_

#include <mutex>
#include <optional>

#include "pluck/kernels/internal/picks/picks.h"

namespace pluck::internal {

class FirstBadIndex {
 public:
  void Offer(const std::optional<BadIndex>& bad) {
    if (!bad) return;
    const std::lock_guard lock(mutex_);
    if (!first_ || bad->position < first_->position) first_ = bad;
  }

  // Call this only after all tasks have finished.
  const std::optional<BadIndex>& get() const { return first_; }

 private:
  std::mutex mutex_;
  std::optional<BadIndex> first_;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_PICKS_FIRST_BAD_INDEX_H_
