// What TopK, ArgMax and ArgMin ask for, as plain data.
//
// A row is the elements along the axis. Each row gives the positions of its
// best `k` elements. Of equal elements, the first is the best.

#ifndef PLUCK_KERNELS_INTERNAL_RANKS_RANKING_H_
#define PLUCK_KERNELS_INTERNAL_RANKS_RANKING_H_

#include <cstddef>
#include <cstdint>

#include "pluck/kernels/internal/keys/key_rule.h"
#include "pluck/kernels/internal/layout/strided_layout.h"
#include "pluck/kernels/internal/simd/rank_loops.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

struct Ranking {
  // `x` is not empty, and `k` is from 1 to the size of the axis.
  Ranking(const TensorView& x, size_t axis, int64_t best, const KeyRule& keys,
          bool best_first);

  // For the best of each line of `elements`.
  Ranking(const uint8_t* first, int64_t element_bytes,
          const StridedLayout& elements, const KeyRule& keys)
      : data(first),
        width(element_bytes),
        rows(elements.Slice(0, elements.rank() - 1)),
        length(elements.line().size),
        stride(length == 1 ? width : elements.line().stride),
        k(1),
        rule(keys),
        sorted(true) {}

  // Makes each row run backwards.
  void Reverse() {
    data += (length - 1) * stride;
    stride = -stride;
  }

  const uint8_t* data;
  int64_t width;
  StridedLayout rows;  // Where each row starts.
  int64_t length;      // Of a broadcast row, only the first `k` elements count.
  int64_t stride;      // Within a row.
  int64_t k;
  KeyRule rule;
  bool sorted;  // If not, a row's positions are in ascending order.
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_RANKS_RANKING_H_
