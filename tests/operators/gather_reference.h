// Gather as a plain loop.

#ifndef PLUCK_TESTS_OPERATORS_GATHER_REFERENCE_H_
#define PLUCK_TESTS_OPERATORS_GATHER_REFERENCE_H_

#include <optional>

#include "absl/status/statusor.h"
#include "pluck/kernels/options.h"
#include "pluck/tests/support/array.h"

namespace pluck::testing::reference {

absl::StatusOr<Array> Gather(const Array& data, const Array& indices,
                             size_t axis, size_t batch_dims = 0,
                             IndexMode mode = IndexMode::kError,
                             const Array* fill = nullptr,
                             std::optional<int64_t> padding = std::nullopt);

}  // namespace pluck::testing::reference

#endif  // PLUCK_TESTS_OPERATORS_GATHER_REFERENCE_H_
