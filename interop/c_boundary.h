// Arguments and errors at the edge of the C interface. Internal.

#ifndef PLUCK_INTEROP_C_BOUNDARY_H_
#define PLUCK_INTEROP_C_BOUNDARY_H_

#include <algorithm>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "pluck/base/status.h"
#include "pluck/dispatch/context.h"
#include "pluck/interop/pluck.h"

struct pluck_context {
  pluck::Context context;
  std::string warnings;
};

namespace pluck::internal {

// Runs `call`, and keeps its message for pluck_last_error. Nothing is thrown.
pluck_status Guard(absl::FunctionRef<absl::Status()> call);

inline absl::Status NotNull(const char* name, const void* pointer) {
  return pointer != nullptr ? absl::OkStatus() : Invalid(name, " is null");
}

// A newer caller's struct will do if the fields that this version lacks are
// zero. Once a struct grows, its first size must still be accepted here.
template <typename Options>
absl::StatusOr<Options> ReadOptions(const Options* given) {
  constexpr size_t kLargest = 4096;
  if (given == nullptr) return Options{};
  const size_t size = given->struct_size;
  if (size < sizeof(Options) || size > kLargest) {
    return Invalid("struct_size ", size, " is outside [", sizeof(Options), ", ",
                   kLargest, "]: start the options with PLUCK_OPTIONS");
  }
  const auto* const bytes = reinterpret_cast<const char*>(given);
  if (std::any_of(bytes + sizeof(Options), bytes + size,
                  [](char c) { return c != 0; })) {
    return Invalid("the options set a field beyond the ", sizeof(Options),
                   " bytes that this version knows");
  }
  return *given;
}

}  // namespace pluck::internal

#endif  // PLUCK_INTEROP_C_BOUNDARY_H_
