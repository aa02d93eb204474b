// Picks from small slabs by permuting bytes in registers.

#ifndef PLUCK_KERNELS_PLAN_SHUFFLE_PLAN_H_
#define PLUCK_KERNELS_PLAN_SHUFFLE_PLAN_H_

#include <cstdint>

#include "absl/types/span.h"
#include "pluck/kernels/simd/loops.h"

namespace pluck::internal {

// Takes the rows at `offsets` from as many as it can of `slabs` contiguous
// slabs, and returns how many: 0 if plain copies would be faster, and otherwise
// all but the last few, which a whole vector would overrun.
int64_t ShuffleSlabs(const CopyLoops& loops, absl::Span<const int64_t> offsets,
                     int64_t row_bytes, int64_t slab_bytes, int64_t slabs,
                     const uint8_t* in, uint8_t* out);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_PLAN_SHUFFLE_PLAN_H_
