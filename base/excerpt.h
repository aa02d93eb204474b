// Users' text as a message shows it. Internal.

#ifndef PLUCK_BASE_EXCERPT_H_
#define PLUCK_BASE_EXCERPT_H_

#include <cstddef>
#include <string>

#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/string_view.h"

namespace pluck::internal {

// The start of `text`, on one line. Bytes that cannot be printed are escaped,
// but quotes are not.
inline std::string Excerpt(absl::string_view text) {
  constexpr size_t kShown = 80;
  return absl::StrReplaceAll(absl::CHexEscape(text.substr(0, kShown)),
                             {{"\\'", "'"}, {"\\\"", "\""}}) +
         (text.size() > kShown ? "..." : "");
}

}  // namespace pluck::internal

#endif  // PLUCK_BASE_EXCERPT_H_
