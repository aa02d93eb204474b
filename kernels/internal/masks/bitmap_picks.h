// Picks that are the hits of a bitmap, with no array of indices between.

#ifndef PLUCK_KERNELS_INTERNAL_MASKS_BITMAP_PICKS_H_
#define PLUCK_KERNELS_INTERNAL_MASKS_BITMAP_PICKS_H_

#include <cstdint>
#include <optional>

#include "pluck/kernels/internal/layout/strided_layout.h"
#include "pluck/kernels/internal/masks/bitmap.h"
#include "pluck/kernels/internal/masks/decoding.h"
#include "pluck/kernels/internal/picks/picks.h"

namespace pluck::internal {

class BitmapPicks final : public Picks {
 public:
  // `candidates` has the offset of the row for each bit, up to the last hit at
  // least. All must outlive this.
  BitmapPicks(int64_t target, const DecodePlan& plan, const Bitmap& bitmap,
              const StridedLayout& candidates)
      : loops_(GetDecodeLoops(target)),
        plan_(plan),
        bitmap_(bitmap),
        candidates_(candidates) {}

  // Never fails, since a bitmap has no bad index.
  std::optional<BadIndex> Resolve(int64_t first, int64_t count,
                                  Block& block) const override;

 private:
  void ResolveInChunk(int64_t chunk, int64_t skip, int64_t count,
                      int64_t* offsets) const;

  const DecodeLoops& loops_;
  const DecodePlan& plan_;
  const Bitmap& bitmap_;
  const StridedLayout& candidates_;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_MASKS_BITMAP_PICKS_H_
