// Making and passing on errors. Internal.

#ifndef PLUCK_BASE_STATUS_H_
#define PLUCK_BASE_STATUS_H_

#include <utility>

#include "absl/base/attributes.h"
#include "absl/base/optimization.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"

#define PLUCK_RETURN_IF_ERROR(expression)                            \
  do {                                                               \
    absl::Status pluck_status = (expression);                        \
    if (ABSL_PREDICT_FALSE(!pluck_status.ok())) return pluck_status; \
  } while (false)

#define PLUCK_JOIN_TOKENS(a, b) a##b
#define PLUCK_JOIN(a, b) PLUCK_JOIN_TOKENS(a, b)
#define PLUCK_ASSIGN_OR_RETURN(declaration, expression)                      \
  PLUCK_ASSIGN_OR_RETURN_AS(PLUCK_JOIN(pluck_result, __LINE__), declaration, \
                            expression)
// NOLINTBEGIN(bugprone-macro-parentheses): these are declarations.
#define PLUCK_ASSIGN_OR_RETURN_AS(result, declaration, expression)         \
  auto result = (expression);                                              \
  if (ABSL_PREDICT_FALSE(!result.ok())) return std::move(result).status(); \
  declaration = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

namespace pluck::internal {

// An error with no source location. From its release of May 2026, Abseil would
// record the line that makes the error, which here is always in this file.
inline absl::Status ErrorWithNoLocation(absl::StatusCode code,
                                        absl::string_view message) {
#ifdef ABSL_TYPES_SOURCE_LOCATION_H_
  return absl::Status(code, message, /*loc=*/{});
#else
  return absl::Status(code, message);
#endif
}

// An InvalidArgument error. Out of line, so that checks cost their callers
// little more than a branch.
template <typename... Pieces>
ABSL_ATTRIBUTE_NOINLINE ABSL_ATTRIBUTE_COLD absl::Status Invalid(
    const Pieces&... pieces) {
  return ErrorWithNoLocation(absl::StatusCode::kInvalidArgument,
                             absl::StrCat(pieces...));
}

// `status` with "where: " before its message.
inline absl::Status WithErrorPrefix(absl::string_view where,
                                    absl::Status status) {
  if (ABSL_PREDICT_TRUE(status.ok())) return status;
  return ErrorWithNoLocation(status.code(),
                             absl::StrCat(where, ": ", status.message()));
}

// The same for an absl::StatusOr.
template <typename Result>
Result WithErrorPrefix(absl::string_view where, Result result) {
  if (ABSL_PREDICT_TRUE(result.ok())) return result;
  return WithErrorPrefix(where, result.status());
}

}  // namespace pluck::internal

#endif  // PLUCK_BASE_STATUS_H_
