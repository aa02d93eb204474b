// What the `pluck` command does, once its flags are read.

#ifndef PLUCK_TOOLS_COMMANDS_H_
#define PLUCK_TOOLS_COMMANDS_H_

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/options.h"

namespace pluck::tools {

// Each prints a report, and writes a .npy file to `out` unless that is empty.

absl::Status RunGather(const Context& context, const std::string& data_path,
                       const std::string& indices_path, int64_t axis,
                       const std::string& out);

absl::Status RunNonZero(const Context& context, const std::string& path,
                        Layout layout, const std::string& out);

void PrintInfo(const Context& context);

}  // namespace pluck::tools

#endif  // PLUCK_TOOLS_COMMANDS_H_
