// The options of the operators: GatherOptions, IndexMode, NonZeroOptions and
// Layout. They are defined in a package that the rest of kernels/ builds on.

#ifndef PLUCK_KERNELS_OPTIONS_H_
#define PLUCK_KERNELS_OPTIONS_H_

#include "pluck/kernels/arguments/options.h"  // IWYU pragma: export

#endif  // PLUCK_KERNELS_OPTIONS_H_
