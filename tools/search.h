// Finds the best value for one key.

#ifndef PLUCK_TOOLS_SEARCH_H_
#define PLUCK_TOOLS_SEARCH_H_

#include "absl/status/statusor.h"
#include "pluck/tools/probe.h"
#include "pluck/tools/settings.h"
#include "pluck/tools/timing.h"

namespace pluck::tools {

// A smaller gain is not worth leaving a default for.
inline constexpr double kClearGain = 0.03;

struct Finding {
  enum Outcome {
    kIgnored,   // The key steers none of the probes, so nothing was timed.
    kChanged,   // The rival is clearly faster.
    kNoGain,    // It is not.
    kHarmful,   // It is on the whole, but slows some probe.
    kTooNoisy,  // The times vary too much to tell.
    kTooHasty,  // There were too few bouts to tell.
  };
  Outcome outcome;
  Context rival;          // With the best of the other values.
  Difference difference;  // On the probes that the rival affects.
  int probes = 0;         // How many those are.
};

// Races the candidates for `key` against `current`, on each probe it steers.
absl::StatusOr<Finding> Search(Stopwatch& watch, Budget budget,
                               const Context& current, Key key,
                               const Probes& probes);

}  // namespace pluck::tools

#endif  // PLUCK_TOOLS_SEARCH_H_
