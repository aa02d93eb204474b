// Writes plain rows to an output of any layout, and converts them if its type
// is another. No byte between the output's elements is touched.

#ifndef PLUCK_KERNELS_INTERNAL_LAYOUT_ROW_WRITER_H_
#define PLUCK_KERNELS_INTERNAL_LAYOUT_ROW_WRITER_H_

#include <cstddef>
#include <cstdint>

#include "pluck/dispatch/tuning.h"
#include "pluck/kernels/internal/layout/offset_pattern.h"
#include "pluck/kernels/internal/layout/piece_pairs.h"
#include "pluck/kernels/internal/layout/row_layout.h"
#include "pluck/kernels/internal/simd/convert_loops.h"
#include "pluck/kernels/internal/simd/strided_loops.h"

namespace pluck::internal {

class RowWriter {
 public:
  // The rows to be written have the layout `row`, and elements of `type`. The
  // tuning and `out` must outlive this.
  RowWriter(int64_t target, const Tuning& tuning, const RowLayout& out,
            const StridedLayout& row, MLDataType type);

  // For contiguous rows of the output's own type.
  RowWriter(int64_t target, const Tuning& tuning, const RowLayout& out)
      : RowWriter(target, tuning, out, StridedLayout(out.row.size(), out.width),
                  out.type) {}

  RowWriter(const RowWriter&) = delete;
  RowWriter& operator=(const RowWriter&) = delete;

  // Writes some columns of `count` rows of the output, from number `first` on.
  // Column 0 of the source of row i is at from + offsets[i].
  void Write(const uint8_t* from, const int64_t* offsets, int64_t first,
             int64_t count, Columns columns, size_t lookahead = 0) const;

  // The same from a buffer that holds only those columns, end to end. The
  // writer must be for contiguous rows.
  void WriteStaged(const uint8_t* stage, int64_t first, int64_t count,
                   Columns columns) const;

  // Sets columns of one row to `value`, which has the output's type. If it is
  // null, all bits are zero.
  void Fill(const uint8_t* value, int64_t row, Columns columns) const;

 private:
  PairLoop LoopFor(size_t bytes) const;
  void Transpose(const uint8_t* from, const int64_t* offsets, int64_t first,
                 int64_t count, Columns columns) const;

  const int64_t target_;
  const Tuning& tuning_;
  const RowLayout& out_;
  const int64_t from_width_;
  const Conversion* const conversion_;
  // Whether the output is a transposed matrix, which is written by tiles.
  const bool transposes_;
  const StridedLayout from_row_;
  const OffsetPattern rows_;
  const PiecePairs pieces_;
  const PairLoop loop_;  // For whole pieces.
};

// Sets `bytes` at `to` to copies of an element, or to zero if it is null.
void FillWith(const uint8_t* element, int64_t width, int64_t bytes,
              uint8_t* to);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_LAYOUT_ROW_WRITER_H_
