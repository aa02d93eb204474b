// The registry of operators, which the random tests, the fuzzer and the tests
// of the process loop over. Each tests/operators/NAME_case.cc adds one:
//
//   const Registration kGather({"Gather", DrawAndCheck<GatherCase>,
//   CallGather});

#ifndef PLUCK_TESTS_SUPPORT_REGISTRY_H_
#define PLUCK_TESTS_SUPPORT_REGISTRY_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "pluck/dispatch/context.h"
#include "pluck/tests/support/draw.h"
#include "pluck/types/tensor.h"

namespace pluck::testing {

struct Outcome {
  std::string failure = {};  // Empty if the library agreed with the reference.
  bool did_work =
      false;  // Whether a call succeeded with a result that is not empty.
};

struct Operator {
  const char* name = nullptr;

  // Draws a case, calls the operator with each context, and compares the
  // results with the reference.
  Outcome (*check)(const Draw& draw,
                   absl::Span<const Context> contexts) = nullptr;

  // Makes one valid call. Both inputs are contiguous int64 vectors of one even
  // length n, with values in [0, n), so they serve as data, indices or a mask.
  // The call must pass on any error, and must not read `selector` itself: a
  // test changes it meanwhile. If n is 8, no tensor may have more than 64
  // elements.
  absl::StatusOr<Tensor> (*call)(const Context& context, const TensorView& data,
                                 const TensorView& selector) = nullptr;

  // The stack that docs/hosting.md promises for a call on tiny tensors.
  int64_t tiny_stack_bytes = 32 << 10;
};

// Adds an operator during static initialisation.
struct Registration {
  explicit Registration(const Operator& entry);
};

// Every registered operator, sorted by name. It must not be called before main.
const std::vector<Operator>& Operators();

// An input of Operator::call with `size` elements, of which about a third are
// zero.
Array CallInput(int64_t size);

// Views a contiguous vector as a matrix with rows of `width` elements.
TensorView AsRows(const TensorView& vector, int64_t width);

// The bytes of an operator's case number `index`. They follow PLUCK_SEED.
std::vector<uint8_t> SeededBytes(const Operator& op, int index);

// Checks an operator's case number `index`. A failure names the case and the
// seed.
Outcome CheckSeededCase(const Operator& op, int index,
                        absl::Span<const Context> contexts,
                        CaseSize size = CaseSize::kSmall);

// Checks the cases from `begin` up to `end` of every operator. Returns the
// first failure, or "".
std::string CheckEveryOperator(int begin, int end,
                               absl::Span<const Context> contexts);

}  // namespace pluck::testing

#endif  // PLUCK_TESTS_SUPPORT_REGISTRY_H_
