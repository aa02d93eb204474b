// Copies plain elements of any layout to contiguous memory.
//
// The elements that lie next to each other in memory make a piece, which is
// copied as one row. A slice x[:, 4:] has a piece for each line; a transposed
// tensor has one for each element.

#ifndef PLUCK_KERNELS_LAYOUT_STRIDED_READER_H_
#define PLUCK_KERNELS_LAYOUT_STRIDED_READER_H_

#include <cstdint>

#include "pluck/dispatch/tuning.h"
#include "pluck/kernels/layout/offset_pattern.h"
#include "pluck/kernels/layout/row_copier.h"
#include "pluck/kernels/layout/store_mode.h"
#include "pluck/kernels/layout/strided_layout.h"
#include "pluck/kernels/simd/copy_loops.h"

namespace pluck::internal {

// How many elements of `width` units a piece has.
inline int64_t PieceElements(const StridedLayout& elements, int64_t width) {
  return elements.line().stride == width ? elements.line().size : 1;
}

struct ReadPlan {
  RowLoop loop = RowLoop::k1;  // Copies the pieces.
  StoreMode stores = StoreMode::kPlain;
};

ReadPlan PlanRead(const StridedLayout& elements, int64_t width,
                  const Tuning& tuning, StoreMode stores = StoreMode::kPlain);

class StridedReader {
 public:
  StridedReader(int64_t target, const ReadPlan& plan,
                const StridedLayout& elements, int64_t width);
  StridedReader(const StridedReader&) = delete;
  StridedReader& operator=(const StridedReader&) = delete;

  // Copies the elements at the positions [first, first + count) to `out`.
  void Read(const uint8_t* source, int64_t first, int64_t count,
            uint8_t* out) const;

  // For callers that read many tensors of this layout at once.
  int64_t pieces() const { return pieces_.size(); }
  size_t piece_bytes() const { return piece_elements_ * width_; }
  const OffsetPattern& pattern() const { return pattern_; }
  const RowCopier& copier() const { return copier_; }

 private:
  const int64_t width_;
  const int64_t piece_elements_;
  const StridedLayout pieces_;
  const OffsetPattern pattern_;
  const RowCopier copier_;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_LAYOUT_STRIDED_READER_H_
