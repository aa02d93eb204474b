// A comparison as a plain loop.

#ifndef PLUCK_TESTS_OPERATORS_WHERE_REFERENCE_H_
#define PLUCK_TESTS_OPERATORS_WHERE_REFERENCE_H_

#include "pluck/kernels/comparison.h"
#include "pluck/tests/support/array.h"

namespace pluck::testing::reference {

// The bool mask of `x op value`, where the value is an array of one element.
Array Compare(const Array& x, CompareOp op, const Array& value);

}  // namespace pluck::testing::reference

#endif  // PLUCK_TESTS_OPERATORS_WHERE_REFERENCE_H_
