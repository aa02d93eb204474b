#include "pluck/kernels/internal/keys/key_rule.h"

#include <cstring>

#include "pluck/base/status.h"

namespace pluck::internal {

absl::StatusOr<KeyRule> KeyRuleOf(MLDataType type, const Order& order) {
  using E = ElementType;
  KeyRule rule;
  bool is_unsigned = false;
  switch (type->element_type()) {
    case E::kBool:
      rule.kind = KeyKind::kBool;
      break;
    case E::kUInt8:
    case E::kUInt16:
    case E::kUInt32:
    case E::kUInt64:
      is_unsigned = true;
      break;
    case E::kInt8:
    case E::kInt16:
    case E::kInt32:
    case E::kInt64:
      // The magnitude of the lowest value is right only as an unsigned number.
      is_unsigned = order.by_magnitude;
      if (order.by_magnitude) rule.kind = KeyKind::kMagnitude;
      break;
    case E::kFloat16:
      rule.infinity = 0x7C00;
      break;
    case E::kBFloat16:
      rule.infinity = 0x7F80;
      break;
    case E::kFloat:
      rule.infinity = 0x7F80'0000;
      break;
    case E::kDouble:
      rule.infinity = 0x7FF0'0000'0000'0000;
      break;
    default:
      return Invalid(
          "x must be bools, integers of 8 to 64 bits, or float16, bfloat16, "
          "float32 or float64, not ",
          DataType::ToString(type));
  }
  const int64_t highest = INT64_MAX >> (64 - type->BitWidth());
  rule.flip = (is_unsigned ? ~highest : 0) ^ (order.largest ? 0 : -1);
  rule.best = rule.kind != KeyKind::kBool ? highest : order.largest ? 1 : -1;
  if (rule.infinity != 0) rule.kind = KeyKind::kFloat;
  rule.sign = order.by_magnitude ? 0 : -1;
  rule.nan_key = order.nan_wins ? highest : ~highest;
  return rule;
}

int64_t KeyOf(const KeyRule& rule, int64_t width, const uint8_t* element) {
  const int shift = static_cast<int>(64 - 8 * width);
  const auto extended = [shift](uint64_t bits) {
    return static_cast<int64_t>(bits << shift) >> shift;
  };
  uint64_t stored = 0;
  std::memcpy(&stored, element, width);
  int64_t key = extended(stored);
  if (rule.kind == KeyKind::kBool) key = key != 0 ? 1 : 0;
  if (rule.kind == KeyKind::kMagnitude && key < 0) key = extended(0 - stored);
  if (rule.kind == KeyKind::kFloat) {
    const int64_t size = key & INT64_MAX >> shift;
    if (size > rule.infinity) return rule.nan_key;
    key = (key & rule.sign) < 0 ? -size : size;
  }
  return key ^ rule.flip;
}

}  // namespace pluck::internal
