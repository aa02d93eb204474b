// Writes a file whole or not at all.

#ifndef PLUCK_TOOLS_REPLACE_FILE_H_
#define PLUCK_TOOLS_REPLACE_FILE_H_

#include <initializer_list>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace pluck::tools {

// After an error, a file that was at `path` is as it was. Links are followed,
// and the permissions are kept, as is the owner where that is allowed. A
// device, a pipe or an open descriptor such as /dev/stdout is simply written
// to.
absl::Status ReplaceFile(const std::string& path,
                         std::initializer_list<absl::string_view> parts);

// The error that ReplaceFile would give for `path`, as far as it can be known
// beforehand. Changes nothing that is there.
absl::Status CheckWritable(const std::string& path);

// Whether what is written to `path` goes to the same file or pipe as standard
// output.
bool IsStandardOutput(const std::string& path);

// Whether both paths lead to the same file.
bool AreOneFile(const std::string& a, const std::string& b);

}  // namespace pluck::tools

#endif  // PLUCK_TOOLS_REPLACE_FILE_H_
