// How many CPUs the system lets this process use. Each call asks anew.
// Internal.

#ifndef PLUCK_DISPATCH_USABLE_CPUS_H_
#define PLUCK_DISPATCH_USABLE_CPUS_H_

#include <cstddef>
#include <cstdint>
#include <string>

namespace pluck::internal {

inline constexpr size_t kNoCpuLimit = SIZE_MAX;

// The CPUs in the affinity mask of the main thread or of this one, whichever
// has more: a host may have pinned either.
size_t CpusInAffinity();

// The tightest CPU quota among the process's control groups and their parents,
// in CPUs and rounded up, or kNoCpuLimit. Tests give another `root` for /proc
// and /sys.
size_t CpuQuota(const std::string& root = "");

// The smaller of the two.
size_t UsableCpus();

}  // namespace pluck::internal

#endif  // PLUCK_DISPATCH_USABLE_CPUS_H_
