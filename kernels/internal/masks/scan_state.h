// What a NonZeroScan holds.

#ifndef PLUCK_KERNELS_INTERNAL_MASKS_SCAN_STATE_H_
#define PLUCK_KERNELS_INTERNAL_MASKS_SCAN_STATE_H_

#include "pluck/dispatch/context.h"
#include "pluck/kernels/internal/masks/bitmap.h"
#include "pluck/shape/tensor_shape.h"

namespace pluck::internal {

struct ScanState {
  explicit ScanState(const Context& given) : context(given) {}

  // It keeps the bitmap's allocator alive, and runs NonZeroScan::WriteTo.
  const Context context;
  TensorShape shape;
  BitmapStorage storage;
  bool used_threads = false;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_MASKS_SCAN_STATE_H_
