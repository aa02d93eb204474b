// The CPUs that pluck's own threads may run on. Internal.
//
// Under OMP_PROC_BIND or GOMP_CPU_AFFINITY, an OpenMP runtime pins the main
// thread as soon as it is loaded, for example by `import torch`. That thread's
// affinity mask then no longer says which CPUs the process was given, but the
// runtime's list of places still does.

#ifndef PLUCK_DISPATCH_TBB_PROCESS_CPUS_H_
#define PLUCK_DISPATCH_TBB_PROCESS_CPUS_H_

#include "pluck/dispatch/usable_cpus.h"

namespace pluck::internal {

// AffinityMask(), or if that is one of OpenMP's places, all of its places.
CpuSet ProcessCpus();

}  // namespace pluck::internal

#endif  // PLUCK_DISPATCH_TBB_PROCESS_CPUS_H_
