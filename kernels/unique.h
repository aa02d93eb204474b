// Unique: the distinct values of a tensor, as numpy.unique gives them.
//
//   const int64_t ids[] = {5, 3, 5, 9};
//   UniqueOptions options;
//   options.inverse = options.counts = true;
//   absl::StatusOr<UniqueResult> found = Unique(context, {ids, {4}}, options);
//   // values are 3 5 9, inverse is 1 0 1 2, and counts are 1 2 1.
//
// The elements are bools, integers, float16, bfloat16, float32 or float64, and
// there are fewer than 2^32. All NaNs are one value, which sorts last, and -0.0
// equals 0.0. A value has the bits of its first element.
//
// The scratch is in proportion to the number of elements, whatever their range.

#ifndef PLUCK_KERNELS_UNIQUE_H_
#define PLUCK_KERNELS_UNIQUE_H_

#include <cstdint>
#include <optional>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/options.h"
#include "pluck/types/tensor.h"
#include "pluck/types/tensor_view.h"

namespace pluck {

// A result that the options do not ask for is an empty Tensor.
struct UniqueResult {
  Tensor values;
  // The row-major position of each value's first element.
  Tensor first_indices;
  // For each element, the position of its value. It has the shape of `x`.
  Tensor inverse;
  // How many elements have each value.
  Tensor counts;
};

// Contiguous room for the results that are wanted. `inverse` has the shape of
// `x`. The others are vectors, and may be longer than needed.
struct UniqueOutputs {
  MutableTensorView values;
  std::optional<MutableTensorView> first_indices = std::nullopt;
  std::optional<MutableTensorView> inverse = std::nullopt;
  std::optional<MutableTensorView> counts = std::nullopt;
};

absl::StatusOr<UniqueResult> Unique(const Context& context, const TensorView& x,
                                    const UniqueOptions& options = {});

// Returns the number of values.
absl::StatusOr<int64_t> UniqueInto(const Context& context, const TensorView& x,
                                   const UniqueOutputs& out,
                                   const UniqueOptions& options = {});

}  // namespace pluck

#endif  // PLUCK_KERNELS_UNIQUE_H_
