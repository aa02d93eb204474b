// Counts the hits of a bitmap along some dimensions of its input.

#ifndef PLUCK_KERNELS_INTERNAL_MASKS_AXIS_COUNTS_H_
#define PLUCK_KERNELS_INTERNAL_MASKS_AXIS_COUNTS_H_

#include <cstdint>
#include <string>

#include "pluck/dispatch/context.h"
#include "pluck/dispatch/tasks.h"
#include "pluck/kernels/internal/layout/strided_layout.h"
#include "pluck/kernels/internal/masks/bitmap.h"

namespace pluck::internal {

// Count k has the bits at kept.Offset(k) + summed.Offset(s), for every s.
struct CountLayout {
  // Of a row-major input that is not empty. Bit i of `axes` is set if
  // dimension i is summed.
  CountLayout(const TensorShape& shape, uint64_t axes);

  StridedLayout kept;
  StridedLayout summed;
};

enum class CountOrder : uint8_t {
  // The last dimension is summed, so a count has runs of bits.
  kRows,
  // The last dimension is kept, so adjacent bits go to adjacent counts.
  kColumns,
};

struct CountPlan {
  CountOrder order = CountOrder::kRows;
  int64_t tasks = 1;
};

CountPlan PlanCount(const CountLayout& layout, const Resources& resources);

// "count by rows, 2 tasks".
std::string ToString(const CountPlan& plan);

// Writes each count times `factor` to `out`, as int64 at any alignment.
void RunCountAlong(const Context& context, const CountPlan& plan,
                   const CountLayout& layout, const Bitmap& bitmap,
                   int64_t factor, void* out);

// Counts the set bits in each row of a row-major matrix, with no plan. The word
// after its last may be read.
void CountRows(int64_t target, const uint64_t* words, int64_t rows,
               int64_t columns, int64_t* counts);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_MASKS_AXIS_COUNTS_H_
