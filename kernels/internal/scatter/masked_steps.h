// The step that MaskedScatter takes once its mask is scanned. Its arguments
// have been checked.

#ifndef PLUCK_KERNELS_INTERNAL_SCATTER_MASKED_STEPS_H_
#define PLUCK_KERNELS_INTERNAL_SCATTER_MASKED_STEPS_H_

#include <cstddef>

#include "pluck/kernels/internal/masks/bitmap.h"
#include "pluck/kernels/internal/scatter/scatter_steps.h"

namespace pluck::internal {

// Copies the data to the output, and updates the rows that a bitmap picks. The
// bitmap covers the first `rank` dimensions.
absl::Status ScatterByBitmap(Call& call, const Scattering& scattering,
                             size_t rank, const Bitmap& bitmap);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SCATTER_MASKED_STEPS_H_
