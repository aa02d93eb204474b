// Any text is an error or a tuning within the ranges that the kernels accept.

#include <string>
#include <vector>

#include "pluck/dispatch/access.h"
#include "pluck/dispatch/profile.h"
#include "pluck/tests/fuzz/fuzzer.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using pluck::testing::Require;
  std::vector<std::string> warnings;
  const auto context = pluck::ParseProfile(
      pluck::Context(), pluck::testing::AsText(data, size), &warnings);
  if (!context.ok()) {
    Require(absl::IsInvalidArgument(context.status()), "the error's code");
    Require(warnings.empty(), "an error comes with no warnings");
    return 0;
  }
  const auto& tuning = pluck::internal::Access::TuningOf(*context);
  for (const auto& key : pluck::internal::TuningKeys()) {
    const int64_t value = tuning.*key.field;
    Require(key.least <= value && value <= key.most, key.name);
  }
  return 0;
}
