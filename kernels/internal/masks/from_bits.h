// Makes bitmaps out of other bits, with no element to test. Each function sets
// all the words and counts of `out`.

#ifndef PLUCK_KERNELS_INTERNAL_MASKS_FROM_BITS_H_
#define PLUCK_KERNELS_INTERNAL_MASKS_FROM_BITS_H_

#include <cstdint>

#include "pluck/dispatch/context.h"
#include "pluck/kernels/internal/masks/bitmap.h"
#include "pluck/kernels/internal/simd/bit_loops.h"

namespace pluck::internal {

// The bits start at bit `offset` of `bytes`, the lowest first. Only the bytes
// that hold one of them are read.
void CopyBits(const Context& context, const uint8_t* bytes, int64_t offset,
              const Bitmap& out);

// Each input either has as many bits as `out`, or has no hits.
void CombineBits(const Context& context, BitOperation operation,
                 const Bitmap& a, const Bitmap& b, const Bitmap& out);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_MASKS_FROM_BITS_H_
