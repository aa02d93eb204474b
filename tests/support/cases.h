// Random calls of each operator, in all its forms, against the reference.

#ifndef PLUCK_TESTS_SUPPORT_CASES_H_
#define PLUCK_TESTS_SUPPORT_CASES_H_

#include <cstdint>
#include <string>

#include "absl/types/span.h"
#include "pluck/dispatch/context.h"

namespace pluck::testing {

enum class Operator {
  kGather,
  kGatherElements,
  kGatherND,
  kCompress,
  kNonZero,
  kWhere,
  kSparse,
  kArbitraryArguments,
  kScatter,
  kScatterElements,
  kScatterND,
  kMaskedScatter,
  kGatherReduce,
  kGatherDequantize,
  kBooleanMask,
  kScans,
  kCountAlong
};
inline constexpr int kOperatorCount = 17;

// Enough to draw a tuning and any case.
inline constexpr int kCaseBytes = 400;

// Draws inputs and a tuning from `bytes`, and makes the call with each context.
// Returns what went wrong, or "".
std::string CheckCase(Operator op, absl::Span<const uint8_t> bytes,
                      absl::Span<const Context> contexts);

}  // namespace pluck::testing

#endif  // PLUCK_TESTS_SUPPORT_CASES_H_
