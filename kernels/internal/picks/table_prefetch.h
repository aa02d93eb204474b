// Fetches the tables in order, ahead of the picks that will need them.

#ifndef PLUCK_KERNELS_INTERNAL_PICKS_TABLE_PREFETCH_H_
#define PLUCK_KERNELS_INTERNAL_PICKS_TABLE_PREFETCH_H_

#include <cstddef>
#include <cstdint>

#include "pluck/kernels/internal/layout/addressing.h"
#include "pluck/kernels/internal/picks/visit_order.h"
#include "pluck/kernels/internal/simd/loops.h"

namespace pluck::internal {

// Each row of the output has an equal share of the data to fetch.
class TablePrefetch {
 public:
  TablePrefetch(const VisitOrder& plan, const Addressing& rows,
                const void* data)
      : start_(reinterpret_cast<uintptr_t>(data) + plan.prefetch_table_bytes),
        bytes_per_row_(plan.prefetch_table_bytes == 0
                           ? 0
                           : static_cast<double>(rows.table_stride) /
                                 static_cast<double>(rows.picks_per_table)) {}

  // What to fetch while `count` rows are copied, from number `out_row` on.
  PrefetchRange During(int64_t out_row, int64_t count) const {
    if (bytes_per_row_ == 0) return {};
    return {start_ + BytesOf(out_row), BytesOf(count)};
  }

 private:
  size_t BytesOf(int64_t rows) const {
    return static_cast<int64_t>(static_cast<double>(rows) * bytes_per_row_);
  }

  const uintptr_t start_;
  const double bytes_per_row_;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_PICKS_TABLE_PREFETCH_H_
