// The text that the tuner writes: its progress, its tables and the profile.

#ifndef PLUCK_TOOLS_REPORT_H_
#define PLUCK_TOOLS_REPORT_H_

#include <string>
#include <vector>

#include "pluck/tools/probe.h"
#include "pluck/tools/safety_check.h"
#include "pluck/tools/search.h"
#include "pluck/tools/settings.h"

namespace pluck::tools {

std::string CpuName();

// "key = value", for people.
std::string Setting(const Context& context, Key key);

std::string FindingLine(const Context& current, Key key,
                        const Finding& finding);

// A line for each probe, and then the verdict on them all.
std::string VerdictTable(const std::vector<Verdict>& verdicts);

// A profile that loads as exactly `tuned`. It gives the `measured` keys even
// where they have their defaults, and its comments name the user's `own`
// probes.
std::string ProfileText(const Context& tuned, const std::vector<Key>& measured,
                        const Probes& own);

}  // namespace pluck::tools

#endif  // PLUCK_TOOLS_REPORT_H_
