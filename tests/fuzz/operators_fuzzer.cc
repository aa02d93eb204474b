// Any operator, with any shapes, strides, axes, indices and tuning, agrees with
// the reference and stays inside its tensors.

#include <vector>

#include "pluck/tests/fuzz/fuzzer.h"
#include "pluck/tests/support/cases.h"
#include "pluck/tests/support/hosts.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace testing = pluck::testing;
  static const auto& contexts = *new std::vector(testing::EveryContext());
  if (size < 2) return 0;
  const auto op =
      static_cast<testing::Operator>(data[0] % testing::kOperatorCount);
  const std::string failure = testing::CheckCase(
      op, {data + 2, size - 2}, {&contexts[data[1] % contexts.size()], 1});
  testing::Require(failure.empty(), failure);
  return 0;
}
