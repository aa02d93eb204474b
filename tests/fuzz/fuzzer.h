// What every fuzzer has: an entry point, and a way to fail.

#ifndef PLUCK_TESTS_FUZZ_FUZZER_H_
#define PLUCK_TESTS_FUZZ_FUZZER_H_

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "absl/strings/string_view.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

namespace pluck::testing {

inline absl::string_view AsText(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

inline void Require(bool holds, absl::string_view what) {
  if (holds) return;
  std::fprintf(stderr, "Failed: %.*s\n", static_cast<int>(what.size()),
               what.data());
  std::abort();
}

}  // namespace pluck::testing

#endif  // PLUCK_TESTS_FUZZ_FUZZER_H_
