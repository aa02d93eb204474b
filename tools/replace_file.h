// Writes a file whole or not at all.

#ifndef PLUCK_TOOLS_REPLACE_FILE_H_
#define PLUCK_TOOLS_REPLACE_FILE_H_

#include <initializer_list>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace pluck::tools {

// After an error, a file that was at `path` is as it was. A link is followed
// and permissions are kept. A device or a pipe is simply written to.
absl::Status ReplaceFile(const std::string& path,
                         std::initializer_list<absl::string_view> parts);

// The error that ReplaceFile would give for `path`, as far as it can be known
// beforehand. Changes nothing that is there.
absl::Status CheckWritable(const std::string& path);

}  // namespace pluck::tools

#endif  // PLUCK_TOOLS_REPLACE_FILE_H_
