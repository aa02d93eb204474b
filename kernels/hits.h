// What NonZero and FindWhere do alike. Without a comparison, a hit is an
// element that is not zero. Internal.

#ifndef PLUCK_KERNELS_HITS_H_
#define PLUCK_KERNELS_HITS_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "pluck/kernels/arguments/comparison.h"
#include "pluck/kernels/arguments/options.h"
#include "pluck/kernels/call.h"
#include "pluck/kernels/masks/bitmap.h"
#include "pluck/types/tensor.h"

namespace pluck::internal {

// The shape of the coordinates of `hits` hits, if the options are valid.
absl::StatusOr<TensorShape> CoordinatesShape(const TensorShape& x, int64_t hits,
                                             const NonZeroOptions& options);

// Each checks the options, and writes the coordinates of the hits of an input
// of this shape. The second also checks `out`, which must not overlap
// call.data.
absl::StatusOr<Tensor> AllocateAndWriteHits(Call& call, const Bitmap& bitmap,
                                            const TensorShape& shape,
                                            const NonZeroOptions& options);
absl::Status CheckAndWriteHits(Call& call, const Bitmap& bitmap,
                               const TensorShape& shape,
                               const MutableTensorView& out,
                               const NonZeroOptions& options);

absl::StatusOr<Tensor> FindHits(Call& call, const TensorView& x,
                                const Comparison* comparison,
                                const NonZeroOptions& options);

absl::StatusOr<int64_t> FindHitsInto(Call& call, const TensorView& x,
                                     const Comparison* comparison,
                                     const MutableTensorView& out,
                                     const NonZeroOptions& options);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_HITS_H_
