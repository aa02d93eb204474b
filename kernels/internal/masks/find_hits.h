// The steps that turn a Mask into a bitmap or a count, which several operators
// share.

#ifndef PLUCK_KERNELS_INTERNAL_MASKS_FIND_HITS_H_
#define PLUCK_KERNELS_INTERNAL_MASKS_FIND_HITS_H_

#include <cstdint>
#include <memory>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/call/mask.h"
#include "pluck/kernels/internal/masks/bitmap.h"
#include "pluck/kernels/internal/masks/scan_state.h"

namespace pluck::internal {

// The scratch that a scan may take for each element. A transposed input is
// faster with two bits.
enum class ScanScratch { kOneBit, kTwoBits };

// Checks the mask, which errors call `name`, and returns its shape.
absl::StatusOr<const TensorShape*> CheckMask(const char* name,
                                             const Mask& mask);

// The hits of a mask, for the length of one call.
class MaskHits {
 public:
  MaskHits() {}  // NOLINT: `= default` could zero the storage.

  // Checks the mask, and scans it unless it is a scan already.
  absl::Status Find(Call& call, const char* name, const Mask& mask,
                    ScanScratch scratch = ScanScratch::kTwoBits);

  // The bitmap may be shorter than the mask, but it holds every hit.
  const Bitmap& bitmap() const { return *bitmap_; }
  const TensorShape& shape() const { return *shape_; }

 private:
  BitmapStorage storage_;
  const Bitmap* bitmap_ = nullptr;
  const TensorShape* shape_ = nullptr;
};

// For CountHits and KeepHits, the mask must be a view. They check the view.

// The whole of an operator with this name.
absl::StatusOr<int64_t> CountHits(const Context& context, const char* name,
                                  const Mask& x);

absl::StatusOr<std::unique_ptr<ScanState>> KeepHits(Call& call, const Mask& x);

// A scan of a valid shape, whose words and counts `write` sets.
absl::StatusOr<std::unique_ptr<ScanState>> MakeScan(
    Call& call, const TensorShape& shape,
    absl::FunctionRef<void(const Bitmap&)> write);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_MASKS_FIND_HITS_H_
