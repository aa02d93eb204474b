#include "pluck/dispatch/usable_cpus.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <thread>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace pluck::internal {
namespace {

// A group may run for `quota` microseconds in each `period`. Version 2 of
// control groups has both in one file, and says "max" for no limit. Version 1
// has a file for each, and says -1.
size_t QuotaOfGroup(const std::string& directory) {
  int64_t quota = 0;
  int64_t period = 0;
  if (!(std::ifstream(directory + "/cpu.max") >> quota >> period)) {
    std::ifstream(directory + "/cpu.cfs_quota_us") >> quota;
    std::ifstream(directory + "/cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? (quota - 1) / period + 1 : kNoCpuLimit;
}

using SystemMask = cpu_set_t[CpuSet().size() / CPU_SETSIZE];

// If the system will not say, every CPU that is online.
CpuSet AffinityOf(pid_t thread) {
  SystemMask mask;
  const bool is_known = sched_getaffinity(thread, sizeof(mask), mask) == 0;
  const size_t online =
      is_known ? 0 : std::max(std::thread::hardware_concurrency(), 1U);
  CpuSet cpus;
  for (size_t cpu = 0; cpu < cpus.size(); ++cpu)
    cpus[cpu] = is_known ? CPU_ISSET_S(cpu, sizeof(mask), mask) : cpu < online;
  return cpus;
}

}  // namespace

CpuSet AffinityMask() {
  const CpuSet main = AffinityOf(getpid()), own = AffinityOf(0);
  return own.count() > main.count() ? own : main;
}

void SetAffinityMask(const CpuSet& cpus) {
  SystemMask mask = {};
  for (size_t cpu = 0; cpu < cpus.size(); ++cpu) {
    if (cpus[cpu]) CPU_SET_S(cpu, sizeof(mask), mask);
  }
  sched_setaffinity(0, sizeof(mask), mask);
}

size_t CpuQuota(const std::string& root) {
  size_t cpus = kNoCpuLimit;
  std::ifstream groups(root + "/proc/self/cgroup");
  // "0::/path" in version 2, and "3:cpu,cpuacct:/path" in version 1.
  for (std::string line; std::getline(groups, line);) {
    const std::vector<std::string> fields =
        absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() != 3) continue;
    const std::string& controllers = fields[1];
    if (!controllers.empty() &&
        !absl::StrContains(absl::StrCat(",", controllers, ","), ",cpu,")) {
      continue;
    }
    // A container may be told a long path, and yet see its group at the top.
    std::string directory = absl::StrCat(root, "/sys/fs/cgroup/", controllers);
    for (const absl::string_view part : absl::StrSplit(fields[2], '/')) {
      absl::StrAppend(&directory, "/", part);
      cpus = std::min(cpus, QuotaOfGroup(directory));
    }
  }
  return cpus;
}

size_t UsableCpus() { return std::min(AffinityMask().count(), CpuQuota()); }

}  // namespace pluck::internal
