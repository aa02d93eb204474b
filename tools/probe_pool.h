// The built-in probes: one of every kind of call that tuning can affect.

#ifndef PLUCK_TOOLS_PROBE_POOL_H_
#define PLUCK_TOOLS_PROBE_POOL_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "pluck/tools/probe.h"
#include "pluck/types/tensor.h"

namespace pluck::tools {

// Owns the buffers that its probes share, so it must outlive them.
class ProbePool {
 public:
  static absl::StatusOr<ProbePool> Make();

  // The same kinds each time, with new sizes, indices and masks.
  Probes Draw();

 private:
  ProbePool() = default;

  Tensor data_;
  Tensor out_;
  uint64_t draws_ = 0;
};

}  // namespace pluck::tools

#endif  // PLUCK_TOOLS_PROBE_POOL_H_
