// Reads as much of Python's literal syntax as NumPy writes.

#ifndef PLUCK_TOOLS_PYTHON_LITERAL_H_
#define PLUCK_TOOLS_PYTHON_LITERAL_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace pluck::tools {

struct PythonLiteral {
  enum class Kind { kString, kInteger, kBool, kTuple, kList, kDict };

  Kind kind = Kind::kInteger;
  absl::string_view source;  // All of it, as it was written.
  absl::string_view text;    // Of a string. Escapes are left as they are.
  int64_t number = 0;        // Of an integer or a bool.
  std::vector<PythonLiteral> items;  // A dict's keys and values alternate.
};

// The result points into `text`. Nesting is limited to 64.
absl::StatusOr<PythonLiteral> ParsePythonLiteral(absl::string_view text);

}  // namespace pluck::tools

#endif  // PLUCK_TOOLS_PYTHON_LITERAL_H_
