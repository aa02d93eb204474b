// GatherElements as a plain loop.

#ifndef PLUCK_TESTS_OPERATORS_GATHER_ELEMENTS_REFERENCE_H_
#define PLUCK_TESTS_OPERATORS_GATHER_ELEMENTS_REFERENCE_H_

#include "absl/status/statusor.h"
#include "pluck/tests/support/array.h"

namespace pluck::testing::reference {

absl::StatusOr<Array> GatherElements(const Array& data, const Array& indices,
                                     size_t axis);

}  // namespace pluck::testing::reference

#endif  // PLUCK_TESTS_OPERATORS_GATHER_ELEMENTS_REFERENCE_H_
