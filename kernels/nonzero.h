// NonZero, as in ONNX opset 13: the coordinates of the elements that are not
// zero, in row-major order.
//
// -0.0 is zero. NaN, denormals and strings that are not empty are not, whatever
// the floating-point mode. Scratch is one bit an element, from the allocator,
// and a second while a transposed input is scanned.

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

// N is unknown unless the options fix a capacity.
absl::StatusOr<TensorShape> InferNonZeroShape(
    const TensorShape& x, const NonZeroOptions& options = {});

absl::StatusOr<Tensor> NonZero(const Context& context, const TensorView& x,
                               const NonZeroOptions& options = {});

// For an output whose size is known beforehand: by a capacity, or by a count.
// Returns the number of hits, which may be more or less than the capacity.
absl::StatusOr<int64_t> NonZeroInto(const Context& context, const TensorView& x,
                                    const MutableTensorView& out,
                                    const NonZeroOptions& options = {});

// Needs no scratch.
absl::StatusOr<int64_t> CountNonZero(const Context& context,
                                     const TensorView& x);

// The hits of an input, which may since have changed or gone. It keeps a copy
// of its context, and threads may share it. Once moved from, it has no hits and
// every call fails.
class NonZeroScan {
 public:
  NonZeroScan(NonZeroScan&& other) noexcept;
  NonZeroScan& operator=(NonZeroScan&& other) noexcept;
  ~NonZeroScan();

  int64_t count() const;

  // That of the input. Once moved from, {0}.
  TensorShape shape() const;

  absl::StatusOr<TensorShape> OutputShape(
      const NonZeroOptions& options = {}) const;

  // `out` has that shape and the options' coordinate type.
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
