// The names that users give to targets. Internal.

#ifndef PLUCK_DISPATCH_TARGET_NAMES_H_
#define PLUCK_DISPATCH_TARGET_NAMES_H_

#include <cstdint>

#include "absl/strings/string_view.h"

namespace pluck::internal {

// The best of `targets` that `name` means, or 0. All are Highway's constants.
// Letter case does not matter, and AVX-512 means any that Highway calls AVX3.
int64_t BestTargetNamed(absl::string_view name, int64_t targets);

}  // namespace pluck::internal

#endif  // PLUCK_DISPATCH_TARGET_NAMES_H_
