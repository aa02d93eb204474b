// The part of CheckCase that is for GatherReduce and GatherDequantize.

#ifndef PLUCK_TESTS_SUPPORT_LOOKUP_CASES_H_
#define PLUCK_TESTS_SUPPORT_LOOKUP_CASES_H_

#include <cstdint>
#include <string>

#include "absl/types/span.h"
#include "pluck/dispatch/context.h"
#include "pluck/tests/support/cases.h"

namespace pluck::testing {

std::string CheckLookupCase(Operator op, absl::Span<const uint8_t> bytes,
                            absl::Span<const Context> contexts);

}  // namespace pluck::testing

#endif  // PLUCK_TESTS_SUPPORT_LOOKUP_CASES_H_
