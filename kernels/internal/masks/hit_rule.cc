#include "pluck/kernels/internal/masks/hit_rule.h"

#include <algorithm>

#include "pluck/base/status.h"
#include "pluck/kernels/internal/layout/element_kind.h"
#include "pluck/kernels/internal/masks/key_range.h"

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
  return static_cast<ScanLoop>(static_cast<int>(narrowest) + Log2(bits) -
                               Log2(its_bits));
}

}  // namespace

absl::Status SetHitRule(const char* name, MLDataType type,
                        const Comparison* comparison, HitRule& rule) {
  const ElementType element = type->element_type();
  const int64_t bits = type->BitWidth();
  if (comparison != nullptr) {
    PLUCK_RETURN_IF_ERROR(SetKeyRange(type, *comparison, rule.test));
    // In the fnuz types, NaN has the key that -0 has in other floats. So NaN
    // needs excluding only from a range that reaches the negative numbers.
    const bool is_fnuz = element == ElementType::kFloat8E4M3FNUZ ||
                         element == ElementType::kFloat8E5M2FNUZ;
    const bool flips = rule.test.flip != 0;
    rule.loop = is_fnuz && flips ? ScanLoop::kRange8Except0x80
                                 : LoopForWidth(flips ? ScanLoop::kRange8
                                                      : ScanLoop::kRawRange8,
                                                8, bits);
  } else if (element == ElementType::kBytes) {
    return Invalid(name, ": ", DataType::ToString(type),
                   " has no zero to test for");
  } else if (element != ElementType::kString) {
    // An e8m0 is never zero, so its test is an inverted empty mask, which every
    // element passes.
    rule.test.invert = element == ElementType::kFloat8E8M0;
    rule.test.mask = rule.test.invert ? 0 : NonZeroBits(type);
    const bool any_bit = bits >= 8 && bits <= 64 &&
                         rule.test.mask == ~uint64_t{0} >> (64 - bits);
    rule.loop = any_bit ? LoopForWidth(ScanLoop::kAnyBit8, 8, bits)
                        : LoopForWidth(ScanLoop::kMask2, 2, bits);
  }
  return absl::OkStatus();
}

}  // namespace pluck::internal
