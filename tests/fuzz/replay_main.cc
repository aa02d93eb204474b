// Runs a fuzzer's entry point on the files named, with no fuzzing engine.

#include <cstdio>
#include <fstream>
#include <iterator>
#include <vector>

#include "pluck/tests/fuzz/fuzzer.h"

int main(int argc, char** argv) {
  pluck::testing::Require(argc > 1, "there is a corpus");
  for (int i = 1; i < argc; ++i) {
    std::ifstream file(argv[i], std::ios::binary);
    pluck::testing::Require(file.good(), argv[i]);
    const std::vector<uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
    LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
  }
  std::printf("Replayed %d inputs.\n", argc - 1);
  return 0;
}
