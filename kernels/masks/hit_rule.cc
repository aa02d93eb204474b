#include "pluck/kernels/masks/hit_rule.h"

#include <algorithm>

#include "absl/numeric/bits.h"
#include "pluck/base/status.h"
#include "pluck/kernels/masks/key_range.h"

namespace pluck::internal {
namespace {

// The bits that make an element non-zero: all but the signs of floats that have
// a negative zero.
uint64_t NonZeroBits(MLDataType type) {
  const uint64_t all =
      ~uint64_t{0} >> (64 - std::min<int64_t>(type->BitWidth(), 64));
  switch (type->element_type()) {
    case ElementType::kComplex64:
      return 0x7FFF'FFFF'7FFF'FFFF;
    case ElementType::kComplex128:
    case ElementType::kDouble:
    case ElementType::kFloat:
    case ElementType::kFloat16:
    case ElementType::kBFloat16:
    case ElementType::kFloat8E4M3FN:
    case ElementType::kFloat8E5M2:
    case ElementType::kFloat4E2M1:
      return all >> 1;
    default:
      return all;
  }
}

// The loops of a kind are listed by width, each twice as wide as the last.
ScanLoop LoopForWidth(ScanLoop narrowest, int64_t its_bits, int64_t bits) {
  return static_cast<ScanLoop>(
      static_cast<int>(narrowest) +
      absl::countr_zero(static_cast<uint64_t>(bits / its_bits)));
}

}  // namespace

absl::StatusOr<HitRule> MakeHitRule(const char* name, MLDataType type,
                                    const Comparison* comparison) {
  const ElementType element = type->element_type();
  HitRule rule;
  if (comparison != nullptr) {
    PLUCK_ASSIGN_OR_RETURN(rule.test, KeyRange(type, *comparison));
    // Their NaN has the key that -0 has in other floats. A test that does not
    // look at the order, such as one against NaN, needs no exception for it.
    const bool is_fnuz = element == ElementType::kFloat8E4M3FNUZ ||
                         element == ElementType::kFloat8E5M2FNUZ;
    rule.loop = is_fnuz && rule.test.flip != 0
                    ? ScanLoop::kRange8Except0x80
                    : LoopForWidth(ScanLoop::kRange8, 8, type->BitWidth());
  } else if (element == ElementType::kBytes) {
    return Invalid(name, ": ", DataType::ToString(type),
                   " has no zero to test for");
  } else if (element != ElementType::kString) {
    rule.loop = LoopForWidth(ScanLoop::kMask2, 2, type->BitWidth());
    // No e8m0 is zero: every one fails to have a bit of the empty mask.
    rule.test.invert = element == ElementType::kFloat8E8M0;
    rule.test.mask = rule.test.invert ? 0 : NonZeroBits(type);
  }
  return rule;
}

}  // namespace pluck::internal
