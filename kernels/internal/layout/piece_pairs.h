// Pairs the elements of two rows that have different layouts.
//
// A piece is a run of elements that is contiguous in both rows, and may be a
// single element. A loop over RowPairs takes pieces as if they were rows.

#ifndef PLUCK_KERNELS_INTERNAL_LAYOUT_PIECE_PAIRS_H_
#define PLUCK_KERNELS_INTERNAL_LAYOUT_PIECE_PAIRS_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "pluck/kernels/internal/layout/strided_layout.h"
#include "pluck/kernels/internal/simd/copy_loops.h"
#include "pluck/kernels/internal/simd/strided_loops.h"

namespace pluck::internal {

// Some elements of each row.
struct Columns {
  int64_t first;
  int64_t count;
};

// The loop for elements of this size, or null if there is none.
inline LinePairLoop LinePairLoopOf(int64_t target, int64_t width) {
  return IsLaneWidth(width) ? GetStridedLoops(target).line_pairs[Log2(width)]
                            : nullptr;
}

// One of the two rows.
struct RowSide {
  const StridedLayout& elements;
  int64_t width;  // The bytes in an element.
};

class PiecePairs {
 public:
  // Up to this many pieces, a row is too short to be a list of its own.
  static constexpr int64_t kFewPieces = 12;

  static int64_t ElementsInPiece(const RowSide& to, const RowSide& from);

  // If `by_columns`, the same piece of many rows makes a list, even if a row
  // has many pieces. That suits a transposed tensor. If the elements are
  // only copied, `lines` may be the loop for their size. Then lines of single
  // elements go to that loop, and not into lists. The layouts must outlive
  // this.
  PiecePairs(const RowSide& to, const RowSide& from, bool by_columns,
             LinePairLoop lines)
      : to_(to),
        from_(from),
        elements_(ElementsInPiece(to, from)),
        by_columns_(by_columns),
        lines_(lines) {}

  size_t piece_bytes() const { return elements_ * to_.width; }

  // Calls take(list) for lists of pieces that together make these columns of
  // the rows. Only at either end of the columns is a piece shorter than
  // piece_bytes(). The pieces of one column keep the order of their rows.
  void ForEachList(const RowPairs& rows, Columns columns,
                   absl::FunctionRef<void(const RowPairs&)> take) const;

 private:
  using Take = absl::FunctionRef<void(const RowPairs&)>;

  void TakePart(const RowPairs& rows, Columns part, Take take) const;
  template <typename Visit>
  void ForEachLinePair(Columns columns, const Visit& visit) const;
  void ByLines(const RowPairs& rows, Columns columns) const;
  void ByColumns(const RowPairs& rows, Columns whole, Take take) const;
  void ByRows(const RowPairs& rows, Columns whole, Take take) const;

  const RowSide to_;
  const RowSide from_;
  const int64_t elements_;  // In a piece.
  const bool by_columns_;
  const LinePairLoop lines_;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_LAYOUT_PIECE_PAIRS_H_
