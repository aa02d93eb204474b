// The limits of the operators that count keys, whose positions and counts have
// 32 bits.

#ifndef PLUCK_KERNELS_INTERNAL_GROUPS_KEY_LIMITS_H_
#define PLUCK_KERNELS_INTERNAL_GROUPS_KEY_LIMITS_H_

#include <cstdint>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pluck/base/status.h"
#include "pluck/kernels/internal/layout/checks.h"

namespace pluck::internal {

inline constexpr int64_t kMostKeys = UINT32_MAX;

// Errors call the number `name`.
inline absl::Status CheckKeyCount(const char* name, int64_t count) {
  if (count >= 0 && count <= kMostKeys) return absl::OkStatus();
  return Invalid(name, " is ", count, ", which is outside [0, 2^32 - 1]");
}

// Checks the size of a valid view, and returns the type for its positions and
// counts.
inline absl::StatusOr<MLDataType> CountTypeFor(const TensorView& keys,
                                               ElementType type) {
  PLUCK_RETURN_IF_ERROR(CheckKeyCount("the number of elements", keys.size()));
  return IndexTypeFor(type, keys.size() + 1);
}

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_GROUPS_KEY_LIMITS_H_
