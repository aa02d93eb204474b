// Compress as a plain loop.

#ifndef PLUCK_TESTS_OPERATORS_COMPRESS_REFERENCE_H_
#define PLUCK_TESTS_OPERATORS_COMPRESS_REFERENCE_H_

#include <optional>

#include "absl/status/statusor.h"
#include "pluck/tests/support/array.h"

namespace pluck::testing::reference {

absl::StatusOr<Array> Compress(const Array& data, const Array& condition,
                               std::optional<size_t> axis);

}  // namespace pluck::testing::reference

#endif  // PLUCK_TESTS_OPERATORS_COMPRESS_REFERENCE_H_
