// Reads the text of a tuning profile into plain data. Internal.
//
// It makes no Context, so the first Context can use it to load PLUCK_PROFILE.

#ifndef PLUCK_DISPATCH_PROFILE_READER_H_
#define PLUCK_DISPATCH_PROFILE_READER_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "pluck/dispatch/target.h"
#include "pluck/dispatch/tuning.h"

namespace pluck::internal {

struct Profile {
  Target target;
  Tuning tuning;
};

// The target is `fallback` unless the text names one that this CPU supports.
// Each line that is skipped is reported in `warnings`, which may be null.
absl::StatusOr<Profile> ReadProfileText(absl::string_view text, Target fallback,
                                        std::vector<std::string>* warnings);

// The same, from a file. Errors do not repeat the path.
absl::StatusOr<Profile> ReadProfileFile(const std::string& path,
                                        Target fallback,
                                        std::vector<std::string>* warnings);

}  // namespace pluck::internal

#endif  // PLUCK_DISPATCH_PROFILE_READER_H_
