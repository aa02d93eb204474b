// The sizes of this machine's caches and memory. Internal.

#ifndef PLUCK_DISPATCH_MACHINE_H_
#define PLUCK_DISPATCH_MACHINE_H_

#include <cstddef>
#include <cstdint>

namespace pluck::internal {

struct Machine {
  // Where the system does not say, these stay.
  int64_t l2_bytes = int64_t{1} << 20;
  int64_t last_cache_bytes = int64_t{16} << 20;
  size_t memory_bytes = size_t{1} << 46;  // With swap.
};

// Measured once.
const Machine& ThisMachine();

}  // namespace pluck::internal

#endif  // PLUCK_DISPATCH_MACHINE_H_
