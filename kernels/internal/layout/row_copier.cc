#include "pluck/kernels/internal/layout/row_copier.h"

#include <algorithm>
#include <numeric>

#include "pluck/base/precondition.h"

namespace pluck::internal {
namespace {

PrefetchRange PartOf(const PrefetchRange& range, size_t rows, size_t first,
                     size_t count) {
  if (range.bytes == 0) return range;
  const size_t per_row = range.bytes / rows;
  return {range.begin + first * per_row, count * per_row};
}

}  // namespace

size_t RowsInStage(size_t row_bytes) {
  PLUCK_PRECONDITION(row_bytes <= kMaxStagedRowBytes);
  // Rows are staged in multiples of this many, which the loops unroll.
  constexpr size_t kGroup = 16;
  static_assert(kGroup * kMaxStagedRowBytes <= kStageBytes);
  // Staging less than the buffer holds lets reads and writes overlap better.
  constexpr size_t kUsualBytes = kStageBytes / 4;
  // Mixing plain and streaming stores in one cache line is very slow, so each
  // part is whole lines if the buffer has room for that.
  const size_t whole_lines =
      kCacheLine / std::gcd<size_t>(row_bytes, kCacheLine);
  const size_t group = whole_lines * row_bytes <= kStageBytes
                           ? std::max(whole_lines, kGroup)
                           : kGroup;
  return std::max<size_t>(1, kUsualBytes / row_bytes / group) * group;
}

RowCopier::RowCopier(const CopyLoops& loops, RowLoop loop, StoreMode stores,
                     bool prefetches)
    : loops_(loops),
      loop_(loops.rows[static_cast<int>(loop)][stores == StoreMode::kStreamed]
                      [prefetches]),
      stores_(stores),
      is_wide_(loop == RowLoop::kWide) {
  PLUCK_PRECONDITION(loop_ != nullptr);
}

void RowCopier::CopyByStage(const RowCopy& copy) const {
  alignas(kCacheLine) uint8_t stage[kStageBytes];
  const size_t rows = RowsInStage(copy.row_bytes);
  RowCopy part = copy;
  part.out = stage;
  for (size_t first = 0; first < copy.count; first += rows) {
    part.offsets = copy.offsets + first;
    part.count = std::min(rows, copy.count - first);
    part.next_indices =
        PartOf(copy.next_indices, copy.count, first, part.count);
    part.next_source = PartOf(copy.next_source, copy.count, first, part.count);
    loop_(part);
    loops_.stream_bytes(stage, part.count * copy.row_bytes,
                        copy.out + first * copy.row_bytes);
  }
}

}  // namespace pluck::internal
