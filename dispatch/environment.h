// The defaults that the PLUCK_* environment variables set. Internal:
// docs/settings.md describes the variables.

#ifndef PLUCK_DISPATCH_ENVIRONMENT_H_
#define PLUCK_DISPATCH_ENVIRONMENT_H_

#include <cstddef>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "pluck/dispatch/access.h"
#include "pluck/dispatch/target.h"
#include "pluck/dispatch/tuning.h"

namespace pluck::internal {

// The values of the variables. An empty one counts as unset.
struct EnvironmentVariables {
  absl::string_view target = {};       // PLUCK_TARGET
  absl::string_view profile = {};      // PLUCK_PROFILE
  absl::string_view num_threads = {};  // PLUCK_NUM_THREADS
  absl::string_view trace = {};        // PLUCK_TRACE
  absl::string_view spare_mib = {};    // PLUCK_SPARE_MIB
};

// The values here are those of a process with none of the variables.
struct Environment {
  Target target = Target::Best();

  // Whether PLUCK_TARGET chose the target, so that no profile may change it.
  bool forces_target = false;

  Tuning tuning = DefaultTuning();

  // What TbbContext(0) asks for. 0 means all that the process may use.
  size_t threads = 0;

  // The most freed memory that the default allocator keeps.
  size_t spare_bytes = size_t{128} << 20;

  // Empty if the trace is off.
  TraceCallback trace;

  // One line for each value that was ignored, and for each line of the profile
  // that was skipped.
  std::vector<std::string> warnings;
};

// Reads the profile's file if one is named. It prints and changes nothing.
Environment ParseEnvironment(const EnvironmentVariables& variables);

// The first call reads this process's variables and prints the warnings. Any
// thread may call it at any time, before and after main() too.
const Environment& ThisEnvironment();

}  // namespace pluck::internal

#endif  // PLUCK_DISPATCH_ENVIRONMENT_H_
