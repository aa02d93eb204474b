// How many CPUs the system lets this process use. Each call asks anew.
// Internal.

#ifndef PLUCK_DISPATCH_USABLE_CPUS_H_
#define PLUCK_DISPATCH_USABLE_CPUS_H_

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <string>

namespace pluck::internal {

inline constexpr size_t kNoCpuLimit = SIZE_MAX;

// A bit for each CPU that Linux supports.
using CpuSet = std::bitset<8192>;

// The affinity mask of the main thread or of this one, whichever has more CPUs:
// a host may have pinned either.
CpuSet AffinityMask();

// Lets this thread run on these CPUs, if the system allows it.
void SetAffinityMask(const CpuSet& cpus);

// The tightest CPU quota among the process's control groups and their parents,
// in CPUs and rounded up, or kNoCpuLimit. Tests give another `root` for /proc
// and /sys.
size_t CpuQuota(const std::string& root = "");

// The CPUs in the affinity mask, or the quota if that is smaller.
size_t UsableCpus();

}  // namespace pluck::internal

#endif  // PLUCK_DISPATCH_USABLE_CPUS_H_
