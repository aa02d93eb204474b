// Comparison and CompareOp: a test of each element against a number. They are
// defined in a package that the rest of kernels/ builds on.

#ifndef PLUCK_KERNELS_COMPARISON_H_
#define PLUCK_KERNELS_COMPARISON_H_

#include "pluck/kernels/arguments/comparison.h"  // IWYU pragma: export

#endif  // PLUCK_KERNELS_COMPARISON_H_
