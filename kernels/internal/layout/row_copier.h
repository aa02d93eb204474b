// Chooses and calls the loop that copies contiguous rows of some size.

#ifndef PLUCK_KERNELS_INTERNAL_LAYOUT_ROW_COPIER_H_
#define PLUCK_KERNELS_INTERNAL_LAYOUT_ROW_COPIER_H_

#include <cstdint>
#include <cstring>
#include <iterator>

#include "pluck/dispatch/tuning.h"
#include "pluck/kernels/internal/layout/store_mode.h"
#include "pluck/kernels/internal/simd/copy_loops.h"

namespace pluck::internal {

inline constexpr const char* kRowLoopNames[] = {
    "rows of 1 byte",          "rows of 2 bytes",
    "rows of 3 bytes",         "rows of 4 bytes",
    "rows of 5 to 7 bytes",    "rows of 8 bytes",
    "rows of 9 to 15 bytes",   "rows of 16 bytes",
    "rows of 17 to 31 bytes",  "rows of 32 bytes",
    "rows of 33 to 63 bytes",  "rows of 64 bytes",
    "rows of 65 to 127 bytes", "wide rows",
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

RowLoop ChooseRowLoop(const Tuning& tuning, int64_t row_bytes,
                      StoreMode stores);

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
