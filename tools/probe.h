// A probe: one call that the tuner times under different settings.

#ifndef PLUCK_TOOLS_PROBE_H_
#define PLUCK_TOOLS_PROBE_H_

#include <functional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "pluck/dispatch/context.h"

namespace pluck::tools {

inline constexpr int64_t kKiB = 1 << 10;
inline constexpr int64_t kMiB = 1 << 20;

struct Probe {
  std::string kind;  // For people, such as "Gather, sorted indices".
  std::function<absl::Status(const Context&)> run;
  bool after_idle = false;  // Whether it is timed once the workers are asleep.
};

using Probes = std::vector<Probe>;

}  // namespace pluck::tools

#endif  // PLUCK_TOOLS_PROBE_H_
