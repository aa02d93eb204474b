#include "pluck/kernels/layout/strided_reader.h"

#include <algorithm>

namespace pluck::internal {

ReadPlan PlanRead(const StridedLayout& elements, int64_t width,
                  const Tuning& tuning, StoreMode stores) {
  return {ChooseRowLoop(tuning, PieceElements(elements, width) * width, stores),
          stores};
}

StridedReader::StridedReader(int64_t target, const ReadPlan& plan,
                             const StridedLayout& elements, int64_t width)
    : width_(width),
      piece_elements_(PieceElements(elements, width)),
      pieces_(
          elements.Slice(0, elements.rank() - (piece_elements_ > 1 ? 1 : 0))),
      pattern_(pieces_),
      copier_(GetCopyLoops(target), plan.loop, plan.stores) {}

void StridedReader::Read(const uint8_t* source, int64_t first, int64_t count,
                         uint8_t* out) const {
  int64_t piece = first / piece_elements_;
  const auto copy_part = [&](int64_t skipped, int64_t elements) {
    copier_.CopyBytes(source + pieces_.Offset(piece) + skipped * width_,
                      elements * width_, out);
    out += elements * width_;
    count -= elements;
    ++piece;
  };
  if (const int64_t skipped = first - piece * piece_elements_; skipped != 0) {
    copy_part(skipped, std::min(count, piece_elements_ - skipped));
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

}  // namespace pluck::internal
