// NonZero, as in ONNX opset 13: the coordinates of the elements that are not
// zero, in row-major order.
//
//   const bool mask[] = {false, true, true, false};
//   NonZero(context, {mask, {2, 2}});  // Rows 0 1, and then columns 1 0.
//
// -0.0 counts as zero. NaN, denormals and non-empty strings count as non-zero,
// whatever the floating-point mode. Scratch comes from the allocator: one bit
// for each element, or two while a transposed input is scanned.

#ifndef PLUCK_KERNELS_NONZERO_H_
#define PLUCK_KERNELS_NONZERO_H_

#include <cstdint>
#include <memory>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/options.h"
#include "pluck/shape/tensor_shape.h"
#include "pluck/types/tensor.h"
#include "pluck/types/tensor_view.h"

namespace pluck {

namespace internal {
struct ScanAccess;
struct ScanState;
}  // namespace internal

// N, the number of hits, is unknown unless the options fix a capacity.
absl::StatusOr<TensorShape> InferNonZeroShape(
    const TensorShape& x, const NonZeroOptions& options = {});

absl::StatusOr<Tensor> NonZero(const Context& context, const TensorView& x,
                               const NonZeroOptions& options = {});

// The size of `out` must be known beforehand, from `options.capacity` or from
// CountNonZero. Returns the number of hits, which may be more or less than the
// capacity.
absl::StatusOr<int64_t> NonZeroInto(const Context& context, const TensorView& x,
                                    const MutableTensorView& out,
                                    const NonZeroOptions& options = {});

// Needs no scratch.
absl::StatusOr<int64_t> CountNonZero(const Context& context,
                                     const TensorView& x);

// The hits of an input. A scan stays valid if the input is changed or freed. It
// keeps a copy of its context, and threads may share it. A moved-from scan has
// no hits, and every call on it fails.
class NonZeroScan {
 public:
  NonZeroScan(NonZeroScan&& other) noexcept;
  NonZeroScan& operator=(NonZeroScan&& other) noexcept;
  ~NonZeroScan();

  int64_t count() const;

  // The shape of the scanned input, or {0} for a moved-from scan.
  TensorShape shape() const;

  absl::StatusOr<TensorShape> OutputShape(
      const NonZeroOptions& options = {}) const;

  // Writes the hits' coordinates to `out`, which has the shape
  // OutputShape(options) and the options' coordinate type.
  absl::Status WriteTo(const MutableTensorView& out,
                       const NonZeroOptions& options = {}) const;
  absl::Status WriteTo(const MutableTensorView& out, Layout layout) const {
    return WriteTo(out, NonZeroOptions{layout});
  }

 private:
  friend struct internal::ScanAccess;

  explicit NonZeroScan(std::unique_ptr<internal::ScanState> state);

  std::unique_ptr<internal::ScanState> state_;
};

absl::StatusOr<NonZeroScan> ScanNonZero(const Context& context,
                                        const TensorView& x);

}  // namespace pluck

#endif  // PLUCK_KERNELS_NONZERO_H_
