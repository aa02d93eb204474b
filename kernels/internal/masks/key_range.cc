#include "pluck/kernels/internal/masks/key_range.h"

#include <algorithm>
#include <optional>

#include "absl/base/casts.h"
#include "absl/numeric/int128.h"
#include "pluck/base/status.h"

namespace pluck::internal {

struct ComparisonParts {
  using Kind = Comparison::Kind;
  using Number = Comparison::Number;

  explicit ComparisonParts(const Comparison& c)
      : kind(c.kind_), op(c.op_), value(c.value_), high(c.high_) {}

  Kind kind;
  CompareOp op;
  Number value;
  Number high;
};

namespace {

using Key = absl::int128;

constexpr int64_t kInfinityBits = int64_t{0x7FF} << 52;  // Of a double.

// The numbers of a type in order. A key is an integer's value, or for a float
// its magnitude bits, complemented if it is negative. NaNs are outside [least,
// most], except in the fnuz types, whose NaN has the key of -0.
struct Order {
  enum Kind { kInteger, kBool, kFloat, kFloatNoNegativeZero, kExponent };

  Kind kind;
  Key least;
  Key most;
  int mantissa_bits = 0;
  int bias = 0;

  bool has_sign_bit() const {
    return kind == kFloat || kind == kFloatNoNegativeZero;
  }
};

Order FloatOrder(int64_t most, int mantissa_bits, int bias,
                 Order::Kind kind = Order::kFloat) {
  return {kind, ~most, most, mantissa_bits, bias};
}

[[gnu::always_inline]] inline std::optional<Order> OrderOf(MLDataType type) {
  using E = ElementType;
  const auto power = [&](int less) {
    return Key(1) << (static_cast<int>(type->BitWidth()) - less);
  };
  switch (type->element_type()) {
    case E::kInt8:
    case E::kInt16:
    case E::kInt32:
    case E::kInt64:
      return Order{Order::kInteger, -power(1), power(1) - 1};
    case E::kUInt8:
    case E::kUInt16:
    case E::kUInt32:
    case E::kUInt64:
      return Order{Order::kInteger, 0, power(0) - 1};
    case E::kBool:
      return Order{Order::kBool, 0, 255};
    case E::kDouble:
      return FloatOrder(0x7FF0'0000'0000'0000, 52, 1023);
    case E::kFloat:
      return FloatOrder(0x7F80'0000, 23, 127);
    case E::kFloat16:
      return FloatOrder(0x7C00, 10, 15);
    case E::kBFloat16:
      return FloatOrder(0x7F80, 7, 127);
    case E::kFloat8E4M3FN:
      return FloatOrder(0x7E, 3, 7);
    case E::kFloat8E5M2:
      return FloatOrder(0x7C, 2, 15);
    case E::kFloat8E4M3FNUZ:
      return FloatOrder(0x7F, 3, 8, Order::kFloatNoNegativeZero);
    case E::kFloat8E5M2FNUZ:
      return FloatOrder(0x7F, 2, 16, Order::kFloatNoNegativeZero);
    case E::kFloat8E8M0:
      return Order{Order::kExponent, 0, 254, 0, 127};
    default:
      return std::nullopt;
  }
}

// The bits of the double that equals a float's magnitude. A narrower float is a
// normal double, so flush-to-zero modes cannot touch it.
int64_t DoubleMagnitude(const Order& order, int64_t bits) {
  if (order.mantissa_bits == 52) return bits;
  const int64_t one = int64_t{1} << order.mantissa_bits;
  const int64_t exponent = bits >> order.mantissa_bits;
  const int64_t fraction = bits & (one - 1);
  if (order.kind == Order::kFloat && bits == order.most && fraction == 0) {
    return kInfinityBits;
  }
  const bool denormal = exponent == 0 && order.kind != Order::kExponent;
  if (denormal && fraction == 0) return 0;
  const auto significand =
      static_cast<double>(denormal ? 2 * fraction : one + fraction);
  return absl::bit_cast<int64_t>(significand) +
         (exponent - order.bias - order.mantissa_bits) * (int64_t{1} << 52);
}

// Maps a key to its place: an integer that sorts as the key's number does, on a
// scale that all types share. If `exact`, the place is the integer itself.
// Otherwise it is the ordered bits of the number as a double.
Key Place(const Order& order, Key key, bool exact) {
  if (order.kind == Order::kBool) key = key != 0 ? 1 : 0;
  if (exact) return key;
  const bool negative = key < 0;
  const int64_t magnitude =
      order.kind <= Order::kBool
          ? absl::bit_cast<int64_t>(static_cast<double>(
                static_cast<uint64_t>(negative ? -key : key)))
          : DoubleMagnitude(order, static_cast<int64_t>(negative ? ~key : key));
  return negative ? -magnitude : magnitude;
}

Key KeyOf(ElementType type, uint64_t bits) {
  if (type == ElementType::kUInt64) return bits;
  if (type == ElementType::kInt64) return static_cast<int64_t>(bits);
  const uint64_t sign = uint64_t{1} << (type == ElementType::kFloat ? 31 : 63);
  return (bits & sign) != 0 ? ~Key(bits ^ sign) : Key(bits);
}

// A key that is usually within one of the number at `place`.
Key GuessKey(const Order& order, Key place, bool exact) {
  if (exact) return place;
  const auto magnitude = static_cast<int64_t>(place < 0 ? -place : place);
  if (order.kind <= Order::kBool) {
    const auto whole = static_cast<int64_t>(std::min(
        absl::bit_cast<double>(std::min(magnitude, kInfinityBits)), 1e18));
    return place < 0 ? -whole : whole;
  }
  const int64_t bits = std::max<int64_t>(
      0, (magnitude >> (52 - order.mantissa_bits)) -
             (int64_t{1023 - order.bias} << order.mantissa_bits));
  return place < 0 ? ~bits : bits;
}

// The first key whose place is at least `place`, or one past the last.
Key LowerBound(const Order& order, Key place, bool exact) {
  // The answer is usually the guess or the key after it, which takes two steps
  // to confirm. A bad guess does no harm.
  const Key guess =
      std::clamp(GuessKey(order, place, exact), order.least, order.most);
  Key low = order.least;
  Key high = order.most + 1;
  if (Place(order, guess, exact) < place) {
    low = guess + 1;
    if (low < high && Place(order, low, exact) >= place) return low;
  } else {
    high = guess;
    if (low < high && Place(order, high - 1, exact) < place) return high;
  }
  while (low < high) {
    const Key middle = low + ((high - low) >> 1);
    if (Place(order, middle, exact) < place) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

struct Keys {
  Key begin = 0;
  Key end = 0;
};

// The keys that pass `op number`, or for kNotEqual those that fail. Against
// NaN, there are none.
[[gnu::always_inline]] inline Keys KeysFor(
    const Order& order, CompareOp op, const ComparisonParts::Number& number) {
  const Order value_order =
      *OrderOf(&kPrimitiveTypes[static_cast<int>(number.type) - 1]);
  const Key value = KeyOf(number.type, number.bits);
  if (value < value_order.least || value > value_order.most) return {};
  const bool exact =
      order.kind <= Order::kBool && value_order.kind == Order::kInteger;
  // No search is needed where the number is itself a key. Zero is two keys.
  const bool is_key =
      order.kind == value_order.kind &&
      (exact || (order.most == value_order.most && value != 0 && value != -1));
  const auto first = [&](bool above) {
    const int step = above ? 1 : 0;
    return is_key ? std::clamp(value + step, order.least, order.most + 1)
                  : LowerBound(order, Place(value_order, value, exact) + step,
                               exact);
  };
  const bool less = op == CompareOp::kLess || op == CompareOp::kLessEqual;
  const bool greater =
      op == CompareOp::kGreater || op == CompareOp::kGreaterEqual;
  return {less ? order.least : first(op == CompareOp::kGreater),
          greater ? order.most + 1 : first(op != CompareOp::kLess)};
}

// The keys that pass a whole comparison, or for kNotEqual those that fail.
// IsNaN is a kNotEqual whose range holds every number.
[[gnu::always_inline]] inline Keys KeysFor(const Order& order,
                                           const ComparisonParts& parts) {
  using Kind = ComparisonParts::Kind;
  if (parts.kind == Kind::kIsNaN) return {order.least, order.most + 1};
  const Keys keys = KeysFor(order, parts.op, parts.value);
  if (parts.kind == Kind::kOp) return keys;
  const Keys below = KeysFor(order, CompareOp::kLessEqual, parts.high);
  return {std::max(keys.begin, below.begin), std::min(keys.end, below.end)};
}

}  // namespace

absl::Status SetKeyRange(MLDataType type, const Comparison& comparison,
                         BitTest& test) {
  const ComparisonParts parts(comparison);
  const std::optional<Order> order = OrderOf(type);
  if (!order)
    return Invalid("cannot compare ", DataType::ToString(type),
                   " with a number");
  if (parts.op < CompareOp::kEqual || parts.op > CompareOp::kGreaterEqual) {
    return Invalid("comparison ", static_cast<int>(parts.op), " is not known");
  }
  const auto [begin, end] = KeysFor(*order, parts);

  test.invert = parts.op == CompareOp::kNotEqual;
  if (begin >= end) {
    // A span cannot be empty, so the test is the full range, inverted.
    test.span = ~uint64_t{0};
    test.invert = !test.invert;
    return absl::OkStatus();
  }
  // Flipping leaves a negative key negative, so a range with no negative keys
  // needs no flip.
  if (order->has_sign_bit() && begin < 0)
    test.flip = (uint64_t{1} << (type->BitWidth() - 1)) - 1;
  test.least = absl::Int128Low64(begin);
  test.span = absl::Int128Low64(end - 1 - begin);
  return absl::OkStatus();
}

}  // namespace pluck::internal
