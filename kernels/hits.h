// What NonZero and the comparisons do alike. Without a comparison, a hit is an
// element that is not zero. Internal.

#ifndef PLUCK_KERNELS_HITS_H_
#define PLUCK_KERNELS_HITS_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "pluck/kernels/comparison.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/kernels/plan/bitmap.h"

namespace pluck::internal {

struct ScanState {
  explicit ScanState(const Context& given) : context(given), bitmap(context) {}

  static absl::StatusOr<NonZeroScan> Scan(const Context& context,
                                          const TensorView& x,
                                          const Comparison* comparison);

  // An error if the scan was moved from.
  static absl::StatusOr<const ScanState*> Of(const NonZeroScan& scan);

  const Context context;
  TensorShape shape;
  Bitmap bitmap;
};

// The shape of the coordinates of `hits` hits, if the options are valid.
absl::StatusOr<TensorShape> CoordinatesShape(const TensorShape& x, int64_t hits,
                                             const NonZeroOptions& options);

// `x`, if it is not null, is an input that `out` must not overlap.
absl::Status CheckAndWriteHits(const Bitmap& bitmap, const TensorShape& shape,
                               const TensorView* x,
                               const MutableTensorView& out,
                               const NonZeroOptions& options);

absl::StatusOr<Tensor> FindHits(const Context& context, const TensorView& x,
                                const Comparison* comparison,
                                const NonZeroOptions& options);

absl::StatusOr<int64_t> FindHitsInto(const Context& context,
                                     const TensorView& x,
                                     const Comparison* comparison,
                                     const MutableTensorView& out,
                                     const NonZeroOptions& options);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_HITS_H_
