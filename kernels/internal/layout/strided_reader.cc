#include "pluck/kernels/internal/layout/strided_reader.h"

#include <algorithm>

#include "pluck/kernels/internal/layout/plan_text.h"

namespace pluck::internal {
namespace {

std::optional<LineLoop> LineLoopFor(int64_t stride, int64_t width) {
  if (stride == 0) return LineLoop::kRepeated;
  if (stride == -width) return LineLoop::kReversed;
  if (stride == 2 * width) return LineLoop::kEveryOther;
  return std::nullopt;
}

RowCopier CopierFor(int64_t target, const ReadPlan& plan, int64_t width) {
  if (plan.evenly_spaced)
    return {GetCopyLoops(target),
            GetStridedLoops(target).evenly_spaced[Log2(width)]};
  if (!plan.line_loop) return {GetCopyLoops(target), plan.loop, plan.stores};
  return {GetCopyLoops(target),
          GetStridedLoops(target)
              .lines[static_cast<int>(*plan.line_loop)][Log2(width)]};
}

}  // namespace

std::optional<uint8_t> ContiguousDim(const StridedLayout& layout,
                                     int64_t width) {
  if (!IsLaneWidth(width)) return std::nullopt;
  for (size_t i = 0; i < layout.rank(); ++i) {
    const auto [size, stride] = layout.dim(i);
    if (stride == width && size * width >= kTileSideBytes) return i;
  }
  return std::nullopt;
}

ReadPlan PlanRead(const StridedLayout& elements, int64_t width,
                  const Tuning& tuning) {
  const auto [size, stride] = elements.line();
  ReadPlan plan;
  if (stride != width && IsLaneWidth(width) && size > 1 &&
      size * width >= tuning.vector_line_bytes) {
    plan.line_loop = LineLoopFor(stride, width);
  }
  if (stride == width || plan.line_loop) {
    plan.piece_elements = size;
  } else if (const std::optional<uint8_t> dim = ContiguousDim(elements, width);
             dim && elements.SizeFrom(*dim + 1) * width >= kTileSideBytes &&
             elements.SizeFrom(*dim) >= tuning.transpose_min_elements) {
    plan.tiled_dim = dim;
  }
  plan.evenly_spaced = plan.piece_elements == 1 && IsLaneWidth(width) &&
                       2 * size > OffsetPattern::kCapacity;
  plan.loop = ChooseRowLoop(tuning, plan.piece_elements * width, plan.stores);
  return plan;
}

std::string ToString(const ReadPlan& plan) {
  if (plan.tiled_dim) return "transposed tiles";
  if (plan.evenly_spaced) return "evenly spaced elements";
  return plan.line_loop ? NameIn(kLineLoopNames, *plan.line_loop)
                        : NameIn(kRowLoopNames, plan.loop);
}

StridedReader::StridedReader(int64_t target, const ReadPlan& plan,
                             const StridedLayout& elements, int64_t width)
    : width_(width),
      piece_elements_(plan.piece_elements),
      element_stride_(elements.line().stride),
      evenly_spaced_(plan.evenly_spaced),
      pieces_(
          elements.Slice(0, elements.rank() - (piece_elements_ > 1 ? 1 : 0))),
      pattern_(pieces_),
      copier_(CopierFor(target, plan, width)) {
  if (!plan.tiled_dim) return;
  transpose_ = GetStridedLoops(target).transpose[Log2(width)];
  lines_ = elements.dim(*plan.tiled_dim).size;
  columns_ = elements.SizeFrom(*plan.tiled_dim + 1);
}

void StridedReader::ReadPieces(const uint8_t* source, int64_t first,
                               int64_t count, uint8_t* out) const {
  if (count == 0) return;
  int64_t piece = first / piece_elements_;
  const auto copy_part = [&](int64_t skipped, int64_t elements) {
    const int64_t offset = pieces_.Offset(piece) + skipped * element_stride_;
    const auto bytes = static_cast<size_t>(elements * width_);
    // A line loop copies lines of any length, but a row loop copies only its
    // own size of row, so a part of a contiguous piece needs CopyBytes.
    element_stride_ == width_
        ? copier_.CopyBytes(source + offset, bytes, out)
        : copier_.CopyRows({source, &offset, 1, bytes, out});
    out += bytes;
    count -= elements;
    ++piece;
  };
  if (const int64_t skipped = first - piece * piece_elements_; skipped != 0) {
    copy_part(skipped, std::min(count, piece_elements_ - skipped));
  }
  if (evenly_spaced_) {
    const int64_t offsets[] = {0, element_stride_};
    return pieces_.ForEachLine(
        first, count, [&](int64_t start, int64_t done, int64_t length) {
          copier_.CopyRows({source + start, offsets,
                            static_cast<size_t>(length), piece_bytes(),
                            out + done * width_});
          return true;
        });
  }
  const int64_t whole = count / piece_elements_;
  pattern_.ForEachRun(
      piece, whole,
      [&](int64_t base, int64_t start, int64_t done, int64_t length) {
        copier_.CopyRows({source + base, pattern_.offsets() + start,
                          static_cast<size_t>(length), piece_bytes(),
                          out + done * piece_bytes()});
      });
  out += whole * piece_bytes();
  count -= whole * piece_elements_;
  piece += whole;
  if (count != 0) copy_part(0, count);
}

// Whole lines of a matrix are transposed if there are enough for a tile. What
// is left of the range is read element by element.
void StridedReader::ReadTiles(const uint8_t* source, int64_t first,
                              int64_t count, uint8_t* out) const {
  while (count != 0) {
    const int64_t line = first / columns_;
    const int64_t column = first - line * columns_;
    const int64_t lines_left = lines_ - line % lines_;
    const int64_t lines =
        column != 0 ? 0 : std::min(lines_left, count / columns_);
    int64_t taken = lines * columns_;
    if (lines * width_ >= kTileSideBytes) {
      pattern_.ForEachRun(
          first, columns_,
          [&](int64_t base, int64_t start, int64_t done, int64_t length) {
            transpose_({source + base, pattern_.offsets() + start,
                        static_cast<size_t>(length), static_cast<size_t>(lines),
                        out + done * width_,
                        static_cast<size_t>(columns_ * width_)});
          });
    } else {
      taken = std::min(count,
                       column != 0 ? columns_ - column : lines_left * columns_);
      ReadPieces(source, first, taken, out);
    }
    first += taken;
    count -= taken;
    out += taken * width_;
  }
}

}  // namespace pluck::internal
