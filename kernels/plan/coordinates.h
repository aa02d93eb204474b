// Writes the coordinates of a bitmap's hits.

#ifndef PLUCK_KERNELS_PLAN_COORDINATES_H_
#define PLUCK_KERNELS_PLAN_COORDINATES_H_

#include "pluck/kernels/options.h"
#include "pluck/kernels/plan/bitmap.h"
#include "pluck/shape/tensor_shape.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

// `shape` is the input's. The options and `out` have been checked.
void WriteCoordinates(const Bitmap& bitmap, const TensorShape& shape,
                      const NonZeroOptions& options,
                      const MutableTensorView& out);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_PLAN_COORDINATES_H_
