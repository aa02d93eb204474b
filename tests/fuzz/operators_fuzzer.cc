// Any operator, with any shapes, strides, axes, indices and tuning, agrees with
// the reference and stays inside its tensors.

#include <string>

#include "pluck/tests/fuzz/fuzzer.h"
#include "pluck/tests/fuzz/operator_input.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string failure =
      pluck::testing::CheckOperatorInput({data, size}).failure;
  pluck::testing::Require(failure.empty(), failure);
  return 0;
}
