// The stored corpus of the operators' fuzzer must keep reaching every operator.

#include <glob.h>

#include <fstream>
#include <iterator>
#include <set>
#include <vector>

#include "gtest/gtest.h"
#include "pluck/tests/fuzz/operator_input.h"

namespace pluck::testing {
namespace {

TEST(OperatorsCorpus, ReachesEveryOperatorWithASuccessfulCallThatIsNotEmpty) {
  glob_t paths;
  ASSERT_EQ(glob("tests/fuzz/corpus/operators/*", 0, nullptr, &paths), 0);
  std::set<const Operator*> reached;
  for (const char* const path :
       absl::MakeSpan(paths.gl_pathv, paths.gl_pathc)) {
    std::ifstream file(path, std::ios::binary);
    const std::vector<uint8_t> input(std::istreambuf_iterator<char>(file), {});
    const Outcome outcome = CheckOperatorInput(input);
    EXPECT_EQ(outcome.failure, "") << path;
    if (outcome.did_work) reached.insert(OperatorOf(input));
  }
  globfree(&paths);
  for (const Operator& op : Operators()) {
    EXPECT_EQ(reached.count(&op), 1U)
        << "No input reaches " << op.name
        << ". Run ./bazelw run //tests/fuzz:write_seeds";
  }
}

}  // namespace
}  // namespace pluck::testing
