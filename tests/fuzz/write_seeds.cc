// Writes corpus/operators/seed_NAME for each operator: an input whose call
// succeeds with a result that is not empty.
//
//   ./bazelw run //tests/fuzz:write_seeds

#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>

#include "pluck/tests/fuzz/fuzzer.h"
#include "pluck/tests/fuzz/operator_input.h"

namespace pluck::testing {
namespace {

std::vector<uint8_t> SeedOf(const Operator& op) {
  for (int i = 0;; ++i) {
    Require(i < 1000, std::string(op.name) + " has a case that succeeds");
    std::vector<uint8_t> input = OperatorInput(op, SeededBytes(op, i));
    if (CheckOperatorInput(input).did_work) return input;
  }
}

}  // namespace
}  // namespace pluck::testing

int main() {
  namespace testing = pluck::testing;
  const char* const root = std::getenv("BUILD_WORKSPACE_DIRECTORY");
  testing::Require(root != nullptr, "Bazel runs this program");
  for (const testing::Operator& op : testing::Operators()) {
    const std::string path =
        std::string(root) + "/tests/fuzz/corpus/operators/seed_" + op.name;
    const std::vector<uint8_t> seed = testing::SeedOf(op);
    std::ofstream file(path, std::ios::binary);
    file << testing::AsText(seed.data(), seed.size()) << std::flush;
    testing::Require(file.good(), path);
  }
  return 0;
}
