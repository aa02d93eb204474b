// Loops that add weighted rows to rows, and that turn totals into means. See
// loops.h. For floats they need the default floating-point mode. Internal.

#ifndef PLUCK_KERNELS_INTERNAL_SIMD_WEIGHTED_LOOPS_H_
#define PLUCK_KERNELS_INTERNAL_SIMD_WEIGHTED_LOOPS_H_

#include <cstddef>
#include <cstdint>

#include "pluck/kernels/internal/simd/update_loops.h"

namespace pluck::internal {

// Row i is at start + indices[i] * stride. A loop reads each index once as an
// unsigned number, and stops at the first that is above `last`.
struct PickedRows {
  // For a list of offsets.
  static PickedRows At(const uint8_t* start, const int64_t* offsets) {
    return {start, offsets, 1, UINT64_MAX};
  }

  const uint8_t* start;
  const void* indices;  // Aligned.
  int64_t stride;
  uint64_t last;
};

// For each i in turn, multiplies row i of `from` by its weight, rounds the
// products, and adds them to row i of `to`.
struct WeightedRows {
  PickedRows to;
  PickedRows from;
  const uint8_t* weights;  // They have the elements' type.
  int64_t weight_stride;
  size_t count;
  size_t row_bytes;
  size_t lookahead;  // How many rows ahead to prefetch, if any.
};

// Returns how many rows it added.
using WeightedLoop = size_t (*)(const WeightedRows& rows);

struct WeightedLoops {
  // Returns null if there is no such loop. All integers and real floats have
  // loops for indices of 8 bytes, and float32 for those of 4 too.
  WeightedLoop For(Lane lane, int64_t lane_bytes, int64_t row_bytes,
                   int64_t index_bytes) const {
    return add[static_cast<int>(lane)][row_bytes == lane_bytes ? 0
                                       : row_bytes < kCacheLine
                                           ? 1
                                           : 2][index_bytes == 8];
  }

  // By [Lane][rows of one element, below a cache line, or longer][has indices
  // of 8 bytes, not 4].
  WeightedLoop add[kLaneKinds][3][2];

  // Divides each total by the divisor, as rounded to their type. By [float64,
  // not float32].
  void (*divide[2])(uint8_t* totals, size_t count, int64_t divisor);
};

const WeightedLoops& GetWeightedLoops(int64_t target);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_WEIGHTED_LOOPS_H_
