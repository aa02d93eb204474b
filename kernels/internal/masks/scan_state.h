// What a NonZeroScan holds. Internal.

#ifndef PLUCK_KERNELS_INTERNAL_MASKS_SCAN_STATE_H_
#define PLUCK_KERNELS_INTERNAL_MASKS_SCAN_STATE_H_

#include <memory>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "pluck/kernels/comparison.h"
#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/masks/bitmap.h"
#include "pluck/kernels/nonzero.h"

namespace pluck::internal {

struct ScanState {
  explicit ScanState(const Context& given) : context(given) {}

  // Checks and scans `x`. Without a comparison, a hit is not zero.
  static absl::StatusOr<NonZeroScan> Scan(Call& call, const TensorView& x,
                                          const Comparison* comparison);

  // A scan of a valid shape, whose words and counts `write` sets.
  static absl::StatusOr<NonZeroScan> Make(
      Call& call, const TensorShape& shape,
      absl::FunctionRef<void(const Bitmap&)> write);

  // An error if the scan was moved from.
  static absl::StatusOr<const ScanState*> Of(const NonZeroScan& scan);

  // Makes this scan an input of `call`, and returns its hits.
  const Bitmap& UseIn(Call& call) const;

  // It owns the allocator of the bitmap, and runs only WriteTo, which is given
  // no other.
  const Context context;
  TensorShape shape;
  BitmapStorage storage;
  bool used_threads = false;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_MASKS_SCAN_STATE_H_
