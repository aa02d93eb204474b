// Measures the thresholds that differ by CPU.

#ifndef PLUCK_TOOLS_TUNE_H_
#define PLUCK_TOOLS_TUNE_H_

#include <ostream>
#include <string>

#include "absl/status/statusor.h"
#include "pluck/dispatch/context.h"

namespace pluck::tools {

// The text of a profile for this machine and the context's threads. A default
// is kept unless something else is clearly faster. Measures for about
// `seconds`.
absl::StatusOr<std::string> Tune(const Context& context, bool choose_target,
                                 double seconds, std::ostream& progress);

}  // namespace pluck::tools

#endif  // PLUCK_TOOLS_TUNE_H_
