#include "pluck/dispatch/machine.h"

#include <algorithm>
#include <fstream>
#include <string>

#ifdef __x86_64__
#include <cpuid.h>
#endif
#ifdef __linux__
#include <sys/sysinfo.h>
#endif

#include "absl/strings/str_cat.h"
#include "pluck/base/once.h"

namespace pluck::internal {
namespace {

// The number that one of Linux's files on cache `index` starts with, or 0.
// sysconf would give the L3 of a whole AMD socket, most of which no core sees.
int64_t CacheProperty(int index, const char* name) {
  std::ifstream file(absl::StrCat("/sys/devices/system/cpu/cpu0/cache/index",
                                  index, "/", name));
  int64_t value = 0;
  file >> value;
  return value;
}

void Identify([[maybe_unused]] Machine& machine) {
#ifdef __x86_64__
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  __cpuid(0, eax, ebx, ecx, edx);
  if (ebx == signature_INTEL_ebx) machine.vendor = Vendor::kIntel;
  if (ebx == signature_AMD_ebx) machine.vendor = Vendor::kAmd;
  __cpuid(1, eax, ebx, ecx, edx);
  const auto field = [&](int shift, unsigned mask) {
    return static_cast<int>(eax >> shift & mask);
  };
  machine.family = field(8, 0xF) + field(20, 0xFF);
  machine.model = field(16, 0xF) * 16 + field(4, 0xF);
#endif
}

Machine Measure() {
  Machine machine;
  Identify(machine);
  int64_t largest = 0;
  for (int index = 0; index < 6; ++index) {
    const int64_t level = CacheProperty(index, "level");
    const int64_t bytes = CacheProperty(index, "size") * 1024;
    if (level < 2 || bytes <= 0) continue;
    if (level == 2) machine.l2_bytes = bytes;
    machine.last_cache_bytes = largest = std::max(largest, bytes);
  }
#ifdef __linux__
  struct sysinfo info;
  if (sysinfo(&info) == 0) {
    machine.memory_bytes = (info.totalram + info.totalswap) * info.mem_unit;
  }
#endif
  return machine;
}

}  // namespace

const Machine& ThisMachine() {
  return Once([] { return Measure(); });
}

}  // namespace pluck::internal
