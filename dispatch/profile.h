// Tuning profiles: the text files that `pluck tune` writes. A profile changes
// speed, never a result. docs/tuning.md has the format.
//
//   absl::StatusOr<Context> tuned = LoadProfile(TbbContext(), "my.profile");

#ifndef PLUCK_DISPATCH_PROFILE_H_
#define PLUCK_DISPATCH_PROFILE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "pluck/dispatch/context.h"

namespace pluck {

// `context` with the profile's thresholds, the defaults for those that it
// leaves out, and its target if it names one. An error names the line. An
// unknown key, or a target that this CPU lacks, is skipped with a line in
// `warnings`. If PLUCK_TARGET is in force, the context keeps its target.
absl::StatusOr<Context> ParseProfile(
    const Context& context, absl::string_view text,
    std::vector<std::string>* warnings = nullptr);

// The same, from a file of at most 64 KiB.
absl::StatusOr<Context> LoadProfile(
    const Context& context, const std::string& path,
    std::vector<std::string>* warnings = nullptr);

}  // namespace pluck

#endif  // PLUCK_DISPATCH_PROFILE_H_
