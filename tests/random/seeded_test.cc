// The random cases from a fixed seed. Unlike the properties it needs neither
// RapidCheck nor oneTBB, so it also runs on Arm and under ThreadSanitizer.

#include <cstdlib>
#include <random>
#include <vector>

#include "absl/strings/numbers.h"
#include "gtest/gtest.h"
#include "pluck/tests/support/cases.h"
#include "pluck/tests/support/hosts.h"

namespace pluck::testing {
namespace {

class SeededTest : public ::testing::TestWithParam<int> {};

TEST_P(SeededTest, AgreesWithTheReference) {
  const char* const wanted = std::getenv("PLUCK_CASES");
  int cases = 300;
  ASSERT_TRUE(wanted == nullptr || absl::SimpleAtoi(wanted, &cases));
  const std::vector<Context> contexts = EveryContext();
  std::mt19937 random(GetParam());
  for (int i = 0; i < cases; ++i) {
    std::vector<uint8_t> bytes(kCaseBytes);
    for (uint8_t& byte : bytes) byte = random();
    // Every target, with the executors taking turns.
    std::vector<Context> some;
    for (size_t c = i % 4; c < contexts.size(); c += 4)
      some.push_back(contexts[c]);
    ASSERT_EQ(CheckCase(static_cast<Operator>(GetParam()), bytes, some), "")
        << "case " << i;
  }
}

INSTANTIATE_TEST_SUITE_P(Operators, SeededTest,
                         ::testing::Range(0, kOperatorCount));

// An emulator's run can say which target its CPU must lead to.
TEST(SeededTargets, TheBestIsTheExpectedOne) {
  const char* const expected = std::getenv("PLUCK_EXPECT_TARGET");
  EXPECT_STREQ(Target::Best().name(), expected != nullptr
                                          ? expected
                                          : Target::Supported().front().name());
}

}  // namespace
}  // namespace pluck::testing
