// Loops that check each index and copy its row in one step. See loops.h and
// pick_runs.h. Internal.

#ifndef PLUCK_KERNELS_INTERNAL_SIMD_LOOKUP_LOOPS_H_
#define PLUCK_KERNELS_INTERNAL_SIMD_LOOKUP_LOOPS_H_

#include <cstddef>
#include <cstdint>

#include "pluck/kernels/internal/simd/copy_loops.h"
#include "pluck/kernels/internal/simd/loops.h"
#include "pluck/kernels/internal/simd/pick_runs.h"

namespace pluck::internal {

// For rows of any size and any stride, and indices of 4 or 8 bytes.
struct LookupLoops {
  // By [RowLoop][streams][has indices of 8 bytes]. They stream where CopyLoops
  // do, and the others are null.
  PickLoop rows[kRowLoops][2][2];
};

// The sizes of row that have NarrowLookupLoops.
inline constexpr int64_t kNarrowLookupBytes[] = {1, 2, 4, 8, 12, 16};
inline constexpr int kNarrowLookupSizes = 6;

// What a loop does with a signed index outside [0, limit) before it would stop.
enum class Repair : uint8_t {
  kFromEnd,  // Adds the limit to a negative one.
  kClip,     // Takes the nearer end.
  kWrap,     // As kFromEnd, or subtracts the limit once.
  kNone,
};

// These store several rows at a time, and prefetch no rows.
struct NarrowLookupLoops {
  // For a stride of one row. By [log2 of an index's bytes][position in
  // kNarrowLookupBytes].
  PickLoop dense[4][kNarrowLookupSizes];

  // For one run with `bases`. By [has indices of 8 bytes, not 4][position in
  // kNarrowLookupBytes].
  PickLoop based[2][kNarrowLookupSizes];

  // As `dense`, for a limit that is the size of the axis and not 0. By
  // [Repair][has indices of 8 bytes, not 4][log2 of a row's bytes].
  PickLoop repairing[3][2][4];
};

const LookupLoops& GetLookupLoops(int64_t target);
const NarrowLookupLoops& GetNarrowLookupLoops(int64_t target);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_LOOKUP_LOOPS_H_
