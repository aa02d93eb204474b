// How the elements of each type become keys: see simd/keys.h.

#ifndef PLUCK_KERNELS_INTERNAL_KEYS_KEY_RULE_H_
#define PLUCK_KERNELS_INTERNAL_KEYS_KEY_RULE_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "pluck/kernels/internal/simd/keys.h"
#include "pluck/types/data_type.h"

namespace pluck::internal {

// Which elements have the highest keys.
struct Order {
  bool largest = true;
  bool by_magnitude = false;
  bool nan_wins = true;  // If not, a NaN is the worst element.
};

// An error if elements of this type have no order.
absl::StatusOr<KeyRule> KeyRuleOf(MLDataType type, const Order& order);

// The key of one element of `width` bytes, as the loops make it.
int64_t KeyOf(const KeyRule& rule, int64_t width, const uint8_t* element);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_KEYS_KEY_RULE_H_
