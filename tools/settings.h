// What the tuner may change in a context, and which probes a change affects.

#ifndef PLUCK_TOOLS_SETTINGS_H_
#define PLUCK_TOOLS_SETTINGS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "pluck/dispatch/tuning.h"
#include "pluck/tools/probe.h"

namespace pluck::tools {

// A key of a profile: a field of the tuning, or kTarget.
using Key = internal::TuningField;
inline constexpr Key kTarget = nullptr;

// A threshold that no call reaches.
inline constexpr int64_t kNever = int64_t{1} << 60;

const char* NameOf(Key key);

// As a profile has it.
std::string ValueOf(const Context& context, Key key);

// `context` with the value that `key` has in `source`.
Context WithValueFrom(const Context& context, Key key, const Context& source);

std::vector<Key> KeysThatDiffer(const Context& a, const Context& b);

// The keys to tune, in order. Each is tuned on top of those before it.
std::vector<Key> TunedKeys();

// `context` with each value worth trying for `key`, its own and the default
// included. Numbers are in rising order.
std::vector<Context> Candidates(const Context& context, Key key);

// The probe's trace, for which it is run once. A plan states every value that a
// tuned key gives it, so a key steers a probe if it changes the trace.
absl::StatusOr<std::string> PlanOf(const Probe& probe, const Context& context);

}  // namespace pluck::tools

#endif  // PLUCK_TOOLS_SETTINGS_H_
