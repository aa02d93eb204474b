// Reorders the bits of a scan from memory order to row-major order.
//
// A transposed input is scanned where it lies, at full speed, and only its bits
// are then transposed, 64 by 64 at a time.

#ifndef PLUCK_KERNELS_INTERNAL_MASKS_TRANSPOSE_BITS_H_
#define PLUCK_KERNELS_INTERNAL_MASKS_TRANSPOSE_BITS_H_

#include <cstdint>

#include "pluck/dispatch/context.h"
#include "pluck/kernels/internal/layout/strided_layout.h"
#include "pluck/kernels/internal/masks/bitmap.h"
#include "pluck/kernels/internal/masks/scan_plan.h"

namespace pluck::internal {

// Sets the words and counts of `to`. Its bit i is bit positions.Offset(i) of
// `from`.
void TransposeBits(const Context& context, const ScanPlan& plan,
                   const StridedLayout& positions, const Bitmap& from,
                   const Bitmap& to);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_MASKS_TRANSPOSE_BITS_H_
