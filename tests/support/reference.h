// The references that the benchmarks use.

#ifndef PLUCK_TESTS_SUPPORT_REFERENCE_H_
#define PLUCK_TESTS_SUPPORT_REFERENCE_H_

#include "pluck/tests/operators/compress_reference.h"
#include "pluck/tests/operators/gather_elements_reference.h"
#include "pluck/tests/operators/gather_nd_reference.h"
#include "pluck/tests/operators/gather_reference.h"
#include "pluck/tests/operators/nonzero_reference.h"
#include "pluck/tests/operators/where_reference.h"

#endif  // PLUCK_TESTS_SUPPORT_REFERENCE_H_
