// Turns the offsets of strided rows into those of their pieces.

#ifndef PLUCK_KERNELS_INTERNAL_GATHER_ROW_PIECES_H_
#define PLUCK_KERNELS_INTERNAL_GATHER_ROW_PIECES_H_

#include <algorithm>
#include <cstdint>

#include "pluck/base/precondition.h"
#include "pluck/kernels/internal/gather/copy_plan.h"
#include "pluck/kernels/internal/layout/offset_pattern.h"
#include "pluck/kernels/internal/layout/stack_array.h"
#include "pluck/kernels/internal/picks/sink.h"
#include "pluck/kernels/internal/simd/index_loops.h"

namespace pluck::internal {

class RowPieces {
 public:
  // `pattern` is over the `pieces` of one row, and must outlive this.
  RowPieces(int64_t target, SinkKind kind, const OffsetPattern& pattern,
            int64_t pieces, int64_t piece_elements)
      : loops_(GetIndexLoops(target)),
        few_(kind == SinkKind::kFewPieces),
        pattern_(pattern),
        pieces_(pieces),
        piece_elements_(piece_elements) {}

  // Calls visit(base, offsets, count, out_element) for lists of pieces that are
  // next to each other in the output, and together make the batch's rows.
  template <typename Visit>
  void ForEachList(const RowBatch& batch, const Visit& visit) const {
    if (pieces_ == 1) {
      visit(batch.base, batch.offsets, batch.count, batch.out_element);
    } else if (few_) {
      SeveralRowsAtOnce(batch, visit);
    } else {
      ByColumns(batch, visit);
    }
  }

 private:
  static constexpr int64_t kListSize = 512;
  static_assert(kMaxFewPieces <= OffsetPattern::kCapacity &&
                kMaxFewPieces <= kListSize);

  // The pattern is a whole row, and is added to each row's offset.
  template <typename Visit>
  void SeveralRowsAtOnce(const RowBatch& batch, const Visit& visit) const {
    PLUCK_PRECONDITION(pattern_.size() == pieces_);
    PLUCK_STACK_ARRAY(int64_t, offsets,
                      std::min(kListSize, batch.count * pieces_));
    const int64_t step = kListSize / pieces_;
    for (int64_t done = 0; done < batch.count; done += step) {
      const int64_t rows = std::min(step, batch.count - done);
      loops_.add_all_pairs(batch.offsets + done, rows, pattern_.offsets(),
                           pieces_, offsets);
      visit(batch.base, offsets, rows * pieces_,
            batch.out_element + done * pieces_ * piece_elements_);
    }
  }

  // Takes the same part of every row before the next part. In a transposed
  // tensor different rows share cache lines, and this order uses a cache line
  // again before it is evicted.
  template <typename Visit>
  void ByColumns(const RowBatch& batch, const Visit& visit) const {
    pattern_.ForEachRun(
        0, pieces_,
        [&](int64_t base, int64_t start, int64_t done, int64_t length) {
          for (int64_t i = 0; i < batch.count; ++i) {
            visit(batch.base + batch.offsets[i] + base,
                  pattern_.offsets() + start, length,
                  batch.out_element + (i * pieces_ + done) * piece_elements_);
          }
        });
  }

  const IndexLoops& loops_;
  const bool few_;
  const OffsetPattern& pattern_;
  const int64_t pieces_;
  const int64_t piece_elements_;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_GATHER_ROW_PIECES_H_
