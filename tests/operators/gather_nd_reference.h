// GatherND as a plain loop.

#ifndef PLUCK_TESTS_OPERATORS_GATHER_ND_REFERENCE_H_
#define PLUCK_TESTS_OPERATORS_GATHER_ND_REFERENCE_H_

#include "absl/status/statusor.h"
#include "pluck/tests/support/array.h"

namespace pluck::testing::reference {

absl::StatusOr<Array> GatherND(const Array& data, const Array& indices,
                               size_t batch_dims);

}  // namespace pluck::testing::reference

#endif  // PLUCK_TESTS_OPERATORS_GATHER_ND_REFERENCE_H_
