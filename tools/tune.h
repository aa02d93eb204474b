// `pluck tune`: makes a profile for this machine, or judges one.

#ifndef PLUCK_TOOLS_TUNE_H_
#define PLUCK_TOOLS_TUNE_H_

#include <ostream>
#include <string>

#include "absl/status/status.h"
#include "pluck/dispatch/context.h"
#include "pluck/tools/probe.h"
#include "pluck/tools/timing.h"

namespace pluck::tools {

struct TuneOptions {
  double seconds = 30;
  bool choose_target = true;  // If not, the given context's target stays.
  Probes own = {};        // The user's calls. If there are any, they decide.
  std::string path = {};  // Where Tune writes the profile; if empty, `out`.
};

// Searches from the settings of `start`, for its threads. Then drops each
// change from the defaults that slows any kind of call.
absl::Status Tune(Stopwatch& watch, const Context& start,
                  const TuneOptions& options, std::ostream& out,
                  std::ostream& progress);

// Prints how `tuned` compares with the defaults. It is an error if some kind of
// call is repeatably slower.
absl::Status Verify(Stopwatch& watch, const Context& tuned,
                    const TuneOptions& options, std::ostream& out);

}  // namespace pluck::tools

#endif  // PLUCK_TOOLS_TUNE_H_
