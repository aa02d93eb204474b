#include "pluck/kernels/internal/picks/visit_order.h"

#include <algorithm>
#include <cmath>

#include "pluck/kernels/internal/layout/offset_pattern.h"

namespace pluck::internal {

int64_t SlabsInGroup(const Addressing& rows, const Tuning& tuning) {
  // Each group costs a call, and each offset in the list a few instructions.
  // Their sum is least near this many rows, which matters to a small output.
  const auto best =
      static_cast<int64_t>(6 * std::sqrt(static_cast<double>(rows.out_rows())));
  return std::clamp<int64_t>(std::min(tuning.block_rows, best) / rows.picks, 1,
                             OffsetPattern::kCapacity);
}

}  // namespace pluck::internal
