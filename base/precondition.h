// Checks what one part of pluck promises another. Internal.
//
// No input can break such a promise: users' mistakes get an absl::Status. So
// the checks run only in debug and sanitizer builds, and cost nothing in
// others.

#ifndef PLUCK_BASE_PRECONDITION_H_
#define PLUCK_BASE_PRECONDITION_H_

#include <cstdio>
#include <cstdlib>

namespace pluck::internal {

#if !defined(NDEBUG) || defined(PLUCK_CHECK_PRECONDITIONS)
#define PLUCK_CHECKS_PRECONDITIONS true
#else
#define PLUCK_CHECKS_PRECONDITIONS false
#endif

[[noreturn]] inline void BrokenPrecondition(const char* file, int line,
                                            const char* condition) {
  std::fprintf(stderr, "%s:%d: broken precondition: %s\n", file, line,
               condition);
  std::abort();
}

}  // namespace pluck::internal

#define PLUCK_PRECONDITION(condition)                                          \
  (PLUCK_CHECKS_PRECONDITIONS && !(condition)                                  \
       ? ::pluck::internal::BrokenPrecondition(__FILE__, __LINE__, #condition) \
       : void())

#endif  // PLUCK_BASE_PRECONDITION_H_
