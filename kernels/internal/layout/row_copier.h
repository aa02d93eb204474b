// Chooses and calls the loop that copies contiguous rows of some size.

#ifndef PLUCK_KERNELS_INTERNAL_LAYOUT_ROW_COPIER_H_
#define PLUCK_KERNELS_INTERNAL_LAYOUT_ROW_COPIER_H_

#include <cstdint>
#include <cstring>
#include <iterator>

#include "absl/numeric/bits.h"
#include "pluck/base/precondition.h"
#include "pluck/dispatch/tuning.h"
#include "pluck/kernels/internal/layout/store_mode.h"
#include "pluck/kernels/internal/simd/copy_loops.h"

namespace pluck::internal {

inline constexpr const char* kRowLoopNames[] = {"rows of 1 byte",
                                                "rows of 2 bytes",
                                                "rows of 3 bytes",
                                                "rows of 4 bytes",
                                                "rows of 5 to 7 bytes",
                                                "rows of 8 bytes",
                                                "rows of 9 to 15 bytes",
                                                "rows of 16 bytes",
                                                "rows of 17 to 31 bytes",
                                                "rows of 32 bytes",
                                                "rows of 33 to 63 bytes",
                                                "rows of 64 bytes",
                                                "rows of 65 to 96 bytes",
                                                "rows of 97 to 128 bytes",
                                                "wide rows",
                                                "rows by memcpy"};
static_assert(std::size(kRowLoopNames) == kRowLoops);

// Rows wider than this are never staged: they hold enough whole cache lines to
// be streamed at any alignment.
inline constexpr int64_t kMaxStagedRowBytes = 512;

// `out_is_aligned` says whether the output starts at a multiple of
// kStreamBytes.
inline StoreShape StoreShapeOfRows(int64_t row_bytes, bool out_is_aligned) {
  if (row_bytes > kMaxStagedRowBytes) return StoreShape::kAlignedVectors;
  if (row_bytes % kStreamBytes != 0) return StoreShape::kNarrowRows;
  return out_is_aligned ? StoreShape::kAlignedVectors
                        : StoreShape::kUnalignedVectors;
}

// How many rows to stage at a time.
size_t RowsInStage(size_t row_bytes);

inline RowLoop ChooseRowLoop(const Tuning& tuning, int64_t row_bytes,
                             StoreMode stores) {
  PLUCK_PRECONDITION(row_bytes > 0);
  if (row_bytes >= kWideRowBytes) {
    return row_bytes >= tuning.memcpy_min_bytes && stores == StoreMode::kPlain
               ? RowLoop::kMemcpy
               : RowLoop::kWide;
  }
  if (row_bytes > 96) return RowLoop::k97To128;
  // Indexed by [floor(log2(row_bytes))][row_bytes is not a power of two].
  static constexpr RowLoop kNarrow[][2] = {
      {RowLoop::k1, RowLoop::k1},       {RowLoop::k2, RowLoop::k3},
      {RowLoop::k4, RowLoop::k5To7},    {RowLoop::k8, RowLoop::k9To15},
      {RowLoop::k16, RowLoop::k17To31}, {RowLoop::k32, RowLoop::k33To63},
      {RowLoop::k64, RowLoop::k65To96}};
  const auto bytes = static_cast<uint64_t>(row_bytes);
  return kNarrow[absl::bit_width(bytes) - 1]
                [absl::has_single_bit(bytes) ? 0 : 1];
}

// A row loop with its store mode. Callers hold a StoreScope.
class RowCopier {
 public:
  RowCopier(const CopyLoops& loops, RowLoop loop,
            StoreMode stores = StoreMode::kPlain, bool prefetches = false);

  // For a loop from another table, with plain stores.
  RowCopier(const CopyLoops& loops, CopyLoops::Copy loop)
      : loops_(loops), loop_(loop), stores_(StoreMode::kPlain) {}

  void CopyRows(const RowCopy& copy) const {
    stores_ == StoreMode::kStaged ? CopyByStage(copy) : loop_(copy);
  }

  // For a part of a row.
  void CopyBytes(const uint8_t* from, int64_t count, uint8_t* to) const {
    if (stores_ != StoreMode::kPlain)
      return loops_.stream_bytes(from, count, to);
    if (!is_wide_ || count < kWideRowBytes)
      return void(std::memcpy(to, from, count));
    const int64_t offset = 0;
    loops_.rows[static_cast<int>(RowLoop::kWide)][0][0](
        {from, &offset, 1, static_cast<size_t>(count), to});
  }

 private:
  void CopyByStage(const RowCopy& copy) const;

  const CopyLoops& loops_;
  CopyLoops::Copy loop_;
  StoreMode stores_;
  bool is_wide_ = false;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_LAYOUT_ROW_COPIER_H_
