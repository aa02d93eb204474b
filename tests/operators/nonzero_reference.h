// NonZero as a plain loop.

#ifndef PLUCK_TESTS_OPERATORS_NONZERO_REFERENCE_H_
#define PLUCK_TESTS_OPERATORS_NONZERO_REFERENCE_H_

#include "pluck/kernels/options.h"
#include "pluck/tests/support/array.h"

namespace pluck::testing::reference {

Array NonZero(const Array& x, const NonZeroOptions& options = {});

}  // namespace pluck::testing::reference

#endif  // PLUCK_TESTS_OPERATORS_NONZERO_REFERENCE_H_
