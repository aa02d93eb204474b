// Keeps narrow rows by loading whole vectors and dropping those with no hit.

#ifndef PLUCK_KERNELS_INTERNAL_GATHER_COMPRESS_ROWS_H_
#define PLUCK_KERNELS_INTERNAL_GATHER_COMPRESS_ROWS_H_

#include <cstdint>

#include "pluck/dispatch/context.h"
#include "pluck/kernels/internal/gather/compress_plan.h"
#include "pluck/kernels/internal/gather/copy_sinks.h"
#include "pluck/kernels/internal/layout/addressing.h"
#include "pluck/kernels/internal/masks/bitmap.h"

namespace pluck::internal {

// Each row is contiguous and has 1, 2, 4, 8 or 16 bytes.
void CompressRows(const Context& context, const CompressPlan& plan,
                  const MaskedRows& selection, const Bitmap& bitmap,
                  const CopyBuffers& buffers);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_GATHER_COMPRESS_ROWS_H_
