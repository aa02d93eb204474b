// What the `pluck` command does, once its flags are read.

#ifndef PLUCK_TOOLS_COMMANDS_H_
#define PLUCK_TOOLS_COMMANDS_H_

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/options.h"

namespace pluck::tools {

// What gather and nonzero give besides their usual report.
struct Outputs {
  std::string path;      // The .npy file to write, unless it is empty.
  bool explain = false;  // Whether the report has the plan of each call.
};

absl::Status RunGather(const Context& context, const std::string& data_path,
                       const std::string& indices_path, int64_t axis,
                       const Outputs& outputs);

absl::Status RunNonZero(const Context& context, const std::string& path,
                        Layout layout, const Outputs& outputs);

// Prints the version, the machine, and the settings that `context` has.
void PrintInfo(const Context& context);

}  // namespace pluck::tools

#endif  // PLUCK_TOOLS_COMMANDS_H_
