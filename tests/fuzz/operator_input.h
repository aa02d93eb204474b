// The input of the operators' fuzzer. Two bytes choose the operator, one
// chooses the context, and the case is drawn from the rest. The two bytes are
// matched with a hash of each operator's name, so a new operator takes over few
// stored inputs, and no seed.

#ifndef PLUCK_TESTS_FUZZ_OPERATOR_INPUT_H_
#define PLUCK_TESTS_FUZZ_OPERATOR_INPUT_H_

#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "pluck/tests/support/registry.h"

namespace pluck::testing {

// Returns null if the input is too short.
const Operator* OperatorOf(absl::Span<const uint8_t> input);

Outcome CheckOperatorInput(absl::Span<const uint8_t> input);

// An input that draws a case of `op` from `bytes`.
std::vector<uint8_t> OperatorInput(const Operator& op,
                                   absl::Span<const uint8_t> bytes);

}  // namespace pluck::testing

#endif  // PLUCK_TESTS_FUZZ_OPERATOR_INPUT_H_
