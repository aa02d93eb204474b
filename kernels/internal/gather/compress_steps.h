// The step that Compress and its relatives share. Its arguments have been
// checked.

#ifndef PLUCK_KERNELS_INTERNAL_GATHER_COMPRESS_STEPS_H_
#define PLUCK_KERNELS_INTERNAL_GATHER_COMPRESS_STEPS_H_

#include <cstddef>

#include "absl/status/status.h"
#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/call/mask.h"
#include "pluck/kernels/internal/masks/bitmap.h"

namespace pluck::internal {

// Copies the rows that a bitmap picks. The bitmap covers the dimensions [begin,
// end) of the data, flattened, and has no hit beyond them.
absl::Status CopyByBitmap(Call& call, const TensorView& data, size_t begin,
                          size_t end, const Bitmap& bitmap,
                          const MutableTensorView& out);

// data[mask], for a mask that has the data's leading dimensions. Returns
// whether it has made the whole call, whose arguments need not have been
// checked. See masks/tiny_mask.h.
bool TryTinyCompress(const Context& context, const char* name,
                     const TensorView& data, const Mask& mask, Output& output);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_GATHER_COMPRESS_STEPS_H_
