// This machine's kind of CPU, and the sizes of its caches and memory. Internal.

#ifndef PLUCK_DISPATCH_MACHINE_H_
#define PLUCK_DISPATCH_MACHINE_H_

#include <cstddef>
#include <cstdint>

namespace pluck::internal {

enum class Vendor { kOther, kIntel, kAmd };

struct Machine {
  // As an x86 CPU reports them.
  Vendor vendor = Vendor::kOther;
  int family = 0;
  int model = 0;

  // Where the system does not say, these stay.
  int64_t l2_bytes = int64_t{1} << 20;
  int64_t last_cache_bytes = int64_t{16} << 20;
  size_t memory_bytes = size_t{1} << 46;  // With swap.
};

// Measured once.
const Machine& ThisMachine();

}  // namespace pluck::internal

#endif  // PLUCK_DISPATCH_MACHINE_H_
