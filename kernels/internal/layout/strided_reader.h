// Copies plain elements of any layout to contiguous memory.
//
// A piece is as many elements as a loop copies in one go, as if they were a
// row. A slice x[:, 4:] has a piece for each line, and so has x[:, ::-1]. A
// transposed tensor has one for each element, unless it is copied in square
// tiles.

#ifndef PLUCK_KERNELS_INTERNAL_LAYOUT_STRIDED_READER_H_
#define PLUCK_KERNELS_INTERNAL_LAYOUT_STRIDED_READER_H_

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>

#include "pluck/dispatch/tuning.h"
#include "pluck/kernels/internal/layout/offset_pattern.h"
#include "pluck/kernels/internal/layout/row_copier.h"
#include "pluck/kernels/internal/layout/store_mode.h"
#include "pluck/kernels/internal/layout/strided_layout.h"
#include "pluck/kernels/internal/simd/strided_loops.h"

namespace pluck::internal {

inline constexpr const char* kLineLoopNames[] = {
    "repeated lines", "reversed lines", "every other element"};
static_assert(std::size(kLineLoopNames) == kLineLoops);

struct ReadPlan {
  int64_t piece_elements = 1;
  RowLoop loop = RowLoop::k1;  // Copies the pieces, if they are contiguous.
  std::optional<LineLoop> line_loop;  // Copies pieces that are strided.
  // Each piece is an element, and lines are so long that a run of the pattern
  // never leaves one.
  bool evenly_spaced = false;
  // The contiguous dimension, if tiles are transposed between it and the later
  // ones.
  std::optional<uint8_t> tiled_dim;
  StoreMode stores = StoreMode::kPlain;

  // Whether each element is fetched by itself.
  bool is_scalar() const { return piece_elements == 1 && !tiled_dim; }
};

// The plan has plain stores.
ReadPlan PlanRead(const StridedLayout& elements, int64_t width,
                  const Tuning& tuning);

// Returns the dimension that has at least kTileSideBytes of contiguous
// elements. Returns nullopt if there is none, or if elements of this width
// cannot be transposed.
std::optional<uint8_t> ContiguousDim(const StridedLayout& layout,
                                     int64_t width);

// "rows of 4 bytes", "reversed lines" or "transposed tiles".
std::string ToString(const ReadPlan& plan);

class StridedReader {
 public:
  StridedReader(int64_t target, const ReadPlan& plan,
                const StridedLayout& elements, int64_t width);
  StridedReader(const StridedReader&) = delete;
  StridedReader& operator=(const StridedReader&) = delete;

  // Copies the elements at the positions [first, first + count) to `out`.
  void Read(const uint8_t* source, int64_t first, int64_t count,
            uint8_t* out) const {
    transpose_ != nullptr ? ReadTiles(source, first, count, out)
                          : ReadPieces(source, first, count, out);
  }

  // For callers that read many tensors of this layout at once.
  int64_t pieces() const { return pieces_.size(); }
  size_t piece_bytes() const { return piece_elements_ * width_; }
  const OffsetPattern& pattern() const { return pattern_; }
  const RowCopier& copier() const { return copier_; }

 private:
  void ReadPieces(const uint8_t* source, int64_t first, int64_t count,
                  uint8_t* out) const;
  void ReadTiles(const uint8_t* source, int64_t first, int64_t count,
                 uint8_t* out) const;

  const int64_t width_;
  const int64_t piece_elements_;
  const int64_t element_stride_;  // Within a piece.
  const bool evenly_spaced_;
  const StridedLayout pieces_;
  const OffsetPattern pattern_;
  const RowCopier copier_;

  // For tiles, the layout is a list of matrices of this size.
  void (*transpose_)(const Transposition&) = nullptr;
  int64_t lines_ = 1;
  int64_t columns_ = 1;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_LAYOUT_STRIDED_READER_H_
