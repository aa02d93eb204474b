#include "pluck/kernels/internal/layout/row_copier.h"

#include <algorithm>
#include <numeric>

#include "absl/numeric/bits.h"
#include "pluck/base/precondition.h"

namespace pluck::internal {
namespace {

// Rows are staged in multiples of this many, which the loops unroll.
constexpr size_t kStagedGroup = 16;
static_assert(kStagedGroup * kMaxStagedRowBytes <= kStageBytes);

// Staging less than the buffer holds lets reads and writes overlap better.
constexpr size_t kUsualStageBytes = kStageBytes / 4;

PrefetchRange PartOf(const PrefetchRange& range, size_t rows, size_t first,
                     size_t count) {
  if (range.bytes == 0) return range;
  const size_t per_row = range.bytes / rows;
  return {range.begin + first * per_row, count * per_row};
}

}  // namespace

RowLoop ChooseRowLoop(const Tuning& tuning, int64_t row_bytes,
                      StoreMode stores) {
  PLUCK_PRECONDITION(row_bytes > 0);
  if (row_bytes >= kWideRowBytes) {
    return row_bytes >= tuning.memcpy_min_bytes && stores == StoreMode::kPlain
               ? RowLoop::kMemcpy
               : RowLoop::kWide;
  }
  // Indexed by [floor(log2(row_bytes))][row_bytes is not a power of two].
  static constexpr RowLoop kNarrow[][2] = {
      {RowLoop::k1, RowLoop::k1},       {RowLoop::k2, RowLoop::k3},
      {RowLoop::k4, RowLoop::k5To7},    {RowLoop::k8, RowLoop::k9To15},
      {RowLoop::k16, RowLoop::k17To31}, {RowLoop::k32, RowLoop::k33To63},
      {RowLoop::k64, RowLoop::k65To127}};
  const auto bytes = static_cast<uint64_t>(row_bytes);
  return kNarrow[absl::bit_width(bytes) - 1]
                [absl::has_single_bit(bytes) ? 0 : 1];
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
  PLUCK_PRECONDITION(copy.row_bytes <= kMaxStagedRowBytes);
  alignas(kCacheLine) uint8_t stage[kStageBytes];
  // Mixing plain and streaming stores in one cache line is very slow, so each
  // part is whole lines if the buffer has room for that.
  const size_t whole_lines =
      kCacheLine / std::gcd<size_t>(copy.row_bytes, kCacheLine);
  const size_t group = whole_lines * copy.row_bytes <= kStageBytes
                           ? std::max(whole_lines, kStagedGroup)
                           : kStagedGroup;
  const size_t rows =
      std::max<size_t>(1, kUsualStageBytes / copy.row_bytes / group) * group;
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
