// The name that the CPU gives itself.

#ifndef PLUCK_TOOLS_CPU_NAME_H_
#define PLUCK_TOOLS_CPU_NAME_H_

#include <string>

namespace pluck::tools {

// "unknown" where the system does not say.
std::string CpuName();

}  // namespace pluck::tools

#endif  // PLUCK_TOOLS_CPU_NAME_H_
