// The default tuning of each kind of CPU. Internal.

#ifndef PLUCK_DISPATCH_CPU_DEFAULTS_H_
#define PLUCK_DISPATCH_CPU_DEFAULTS_H_

#include "pluck/dispatch/machine.h"
#include "pluck/dispatch/tuning.h"

namespace pluck::internal {

// The name of the entry that suits a machine: "Intel Skylake server",
// "unknown"...
const char* CpuKindOf(const Machine& machine);

Tuning TuningFor(const Machine& machine);

}  // namespace pluck::internal

#endif  // PLUCK_DISPATCH_CPU_DEFAULTS_H_
