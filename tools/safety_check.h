// Judges tuned settings against the defaults, and finds the change at fault.

#ifndef PLUCK_TOOLS_SAFETY_CHECK_H_
#define PLUCK_TOOLS_SAFETY_CHECK_H_

#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "pluck/tools/probe.h"
#include "pluck/tools/settings.h"
#include "pluck/tools/timing.h"

namespace pluck::tools {

struct Verdict {
  enum Outcome { kSafe, kTooNoisy, kRepeatablySlower };
  const Probe* probe;
  Outcome outcome;
  Difference difference;
};

// A verdict for each probe. One that may be slower is timed twice more, and
// counts as slower only if it is so both times, by more than the noise. One
// whose plan is the same with both settings is safe.
absl::StatusOr<std::vector<Verdict>> Judge(Stopwatch& watch, double seconds,
                                           const Context& defaults,
                                           const Context& tuned,
                                           const Probes& probes);

// The change to undo for a verdict other than kSafe. There is none if the probe
// is merely noisy and no change affects it.
absl::StatusOr<std::optional<Key>> Blame(Stopwatch& watch,
                                         const Context& defaults,
                                         const Context& tuned,
                                         const Verdict& verdict);

}  // namespace pluck::tools

#endif  // PLUCK_TOOLS_SAFETY_CHECK_H_
