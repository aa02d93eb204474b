// A probe made of a user's own .npy files.

#ifndef PLUCK_TOOLS_FILE_PROBE_H_
#define PLUCK_TOOLS_FILE_PROBE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "pluck/tools/probe.h"

namespace pluck::tools {

// One path gives NonZero. Two give Gather, or Compress if the second file holds
// bools. The call is tried once, so that bad files fail here.
absl::StatusOr<Probe> ProbeOfFiles(const Context& context,
                                   const std::vector<std::string>& paths,
                                   std::optional<int64_t> axis);

}  // namespace pluck::tools

#endif  // PLUCK_TOOLS_FILE_PROBE_H_
