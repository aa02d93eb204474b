// Random calls of BooleanMask, the scans made of bits, and CountNonZeroAlong.

#ifndef PLUCK_TESTS_SUPPORT_MASK_CASES_H_
#define PLUCK_TESTS_SUPPORT_MASK_CASES_H_

#include <cstdint>
#include <string>

#include "absl/types/span.h"
#include "pluck/tests/support/cases.h"

namespace pluck::testing {

// CheckCase, for these operators.
std::string CheckMaskCase(Operator op, absl::Span<const uint8_t> bytes,
                          absl::Span<const Context> contexts);

}  // namespace pluck::testing

#endif  // PLUCK_TESTS_SUPPORT_MASK_CASES_H_
