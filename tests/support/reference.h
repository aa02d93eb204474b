// The operators as plain loops, sharing no code with the library. Shapes and
// axes must be valid. A bad index is an error whose message the library's must
// contain.

#ifndef PLUCK_TESTS_SUPPORT_REFERENCE_H_
#define PLUCK_TESTS_SUPPORT_REFERENCE_H_

#include <cstdint>
#include <optional>

#include "absl/numeric/int128.h"
#include "absl/status/statusor.h"
#include "pluck/kernels/comparison.h"
#include "pluck/kernels/options.h"
#include "pluck/tests/support/array.h"

namespace pluck::testing::reference {

// Element i, if it is an integer.
std::optional<absl::int128> ToInteger(const Array& x, int64_t i);

// The error for index i.
absl::Status BadIndex(const Array& indices, int64_t i);

// Each index in [0, size), or -1 for the fill value. Index i is on the axis of
// size sizes[i % sizes.size()]. A tuple that has the padding is all -1.
absl::StatusOr<Dims> Resolve(const Array& indices, const Dims& sizes,
                             IndexMode mode = IndexMode::kError,
                             std::optional<int64_t> padding = std::nullopt);

absl::StatusOr<Array> Gather(const Array& data, const Array& indices,
                             size_t axis, size_t batch_dims = 0,
                             IndexMode mode = IndexMode::kError,
                             const Array* fill = nullptr,
                             std::optional<int64_t> padding = std::nullopt);

absl::StatusOr<Array> GatherElements(const Array& data, const Array& indices,
                                     size_t axis);

absl::StatusOr<Array> GatherND(const Array& data, const Array& indices,
                               size_t batch_dims);

absl::StatusOr<Array> Compress(const Array& data, const Array& condition,
                               std::optional<size_t> axis);

Array BooleanMask(const Array& data, const Array& mask);

// The bool mask of what is not zero.
Array MaskOf(const Array& x);

// `summed` says for each dimension whether it is an axis.
Array CountAlong(const Array& x, const std::vector<bool>& summed,
                 bool keep_dims);

Array NonZero(const Array& x, const NonZeroOptions& options = {});

// The bool mask of `x op value`, where the value is an array of one element.
Array Compare(const Array& x, CompareOp op, const Array& value);

// Element i of a real type, rounded to a double.
double ToDouble(const Array& x, int64_t i);

}  // namespace pluck::testing::reference

#endif  // PLUCK_TESTS_SUPPORT_REFERENCE_H_
