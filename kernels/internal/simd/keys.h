// Signed integers that are in the order of the elements that they stand for.
// Internal.

#ifndef PLUCK_KERNELS_INTERNAL_SIMD_KEYS_H_
#define PLUCK_KERNELS_INTERNAL_SIMD_KEYS_H_

#include <cstddef>
#include <cstdint>

namespace pluck::internal {

// How an element's bits, as a signed integer, become its key.
enum class KeyKind : uint8_t {
  kInteger,    // The bits themselves.
  kMagnitude,  // Their absolute value.
  kFloat,      // The bits without the sign, negated for a negative number.
  kBool,       // 1 if they are not zero.
};
inline constexpr int kKeyKinds = 4;

// All but `kind` have the element's width, and are sign-extended.
struct KeyRule {
  KeyKind kind = KeyKind::kInteger;
  int64_t flip = 0;  // Each key is xored with this.
  int64_t best = 0;  // No key is larger.

  // For floats. `sign` is -1, or 0 to ignore an element's sign.
  int64_t sign = -1;
  int64_t infinity = 0;
  int64_t nan_key = 0;
};

// Keys, and the positions of their elements.
template <typename Key>
struct KeyList {
  Key* keys;
  Key* positions;
  size_t count;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_KEYS_H_
