// Scatter as a plain loop.

#ifndef PLUCK_TESTS_OPERATORS_SCATTER_REFERENCE_H_
#define PLUCK_TESTS_OPERATORS_SCATTER_REFERENCE_H_

#include "absl/status/statusor.h"
#include "pluck/kernels/options.h"
#include "pluck/tests/support/array.h"
#include "pluck/tests/support/updates.h"

namespace pluck::testing::reference {

absl::StatusOr<Scattered> Scatter(const Array& data, const Array& indices,
                                  const Array& updates, size_t axis,
                                  const ScatterOptions& options = {});

// The shape that the updates are broadcast to.
Dims ScatterUpdateShape(const Dims& data, const Dims& indices, size_t axis);

}  // namespace pluck::testing::reference

#endif  // PLUCK_TESTS_OPERATORS_SCATTER_REFERENCE_H_
