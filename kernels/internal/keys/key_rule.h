// How the elements of each type become keys: see simd/keys.h.

#ifndef PLUCK_KERNELS_INTERNAL_KEYS_KEY_RULE_H_
#define PLUCK_KERNELS_INTERNAL_KEYS_KEY_RULE_H_

#include <cstdint>
#include <optional>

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

// The inverse of KeyOf, in the low bytes, for a rule that is not by magnitude.
// Returns nullopt if several elements have the key, as with zeros, NaNs and
// bools.
inline std::optional<int64_t> BitsOfKey(const KeyRule& rule, int64_t width,
                                        int64_t key) {
  const int64_t number = key ^ rule.flip;
  if (rule.kind == KeyKind::kInteger) return number;
  if (rule.kind != KeyKind::kFloat || key == rule.nan_key || number == 0)
    return std::nullopt;
  return number > 0
             ? number
             : static_cast<int64_t>(uint64_t{1} << (8 * width - 1)) | -number;
}

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_KEYS_KEY_RULE_H_
