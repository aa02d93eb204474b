// Carries out the plan for writing coordinates.

#ifndef PLUCK_KERNELS_INTERNAL_MASKS_COORDINATES_H_
#define PLUCK_KERNELS_INTERNAL_MASKS_COORDINATES_H_

#include <cstdint>

#include "pluck/dispatch/context.h"
#include "pluck/kernels/internal/masks/bitmap.h"
#include "pluck/kernels/internal/masks/coordinate_plan.h"
#include "pluck/shape/tensor_shape.h"

namespace pluck::internal {

// `shape` is the input's. Places beyond the hits get `fill`.
void RunCoordinates(const Context& context, const CoordinatePlan& plan,
                    const Bitmap& bitmap, const TensorShape& shape,
                    int64_t fill, void* out);

// Writes the position of each of `size` bits that is set, in `width` bytes.
void WriteFewPositions(const uint64_t* words, int64_t size, int64_t width,
                       void* out);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_MASKS_COORDINATES_H_
