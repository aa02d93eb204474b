// Every operator's drawn cases, from PLUCK_SEED. Unlike the properties this
// test needs neither RapidCheck nor oneTBB, so it also runs on Arm and under
// ThreadSanitizer.

#include <sys/auxv.h>

#include <cstdlib>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "gtest/gtest.h"
#include "pluck/tests/support/hosts.h"
#include "pluck/tests/support/registry.h"
#include "pluck/tests/support/seed.h"

namespace pluck::testing {
namespace {

class SeededTest : public ::testing::TestWithParam<size_t> {
 protected:
  const Operator& op_ = Operators()[GetParam()];
};

INSTANTIATE_TEST_SUITE_P(Operators, SeededTest,
                         ::testing::Range<size_t>(0, Operators().size()),
                         [](const auto& number) {
                           return std::string(Operators()[number.param].name);
                         });

TEST_P(SeededTest, SmallCasesAgreeWithTheReference) {
  const std::vector<Context> contexts = EveryContext();
  for (int i = 0; i < CaseCount(); ++i) {
    // Each case runs on every target, and the executors take turns.
    std::vector<Context> some;
    for (size_t c = i % 4; c < contexts.size(); c += 4)
      some.push_back(contexts[c]);
    ASSERT_EQ(CheckSeededCase(op_, i, some).failure, "");
  }
}

// The targets take turns. The test goes on until a call has been large enough
// for the shipped thresholds to cut it into tasks.
TEST_P(SeededTest, LargeCasesAgreeUnderTheShippedThresholds) {
  const int least = CaseCount() / 50;
  if (least == 0) GTEST_SKIP() << "PLUCK_CASES is below 50.";
  const auto targets = Target::Supported();
  CountingExecutor executor;
  for (int i = 0; i < least || (executor.uses() == 0 && i < 100); ++i) {
    const Context contexts[] = {Context(),
                                Context()
                                    .WithTarget(targets[i % targets.size()])
                                    .WithExecutor(&executor)};
    ASSERT_EQ(CheckSeededCase(op_, i, contexts, CaseSize::kLarge).failure, "");
  }
  EXPECT_GT(executor.uses(), 0) << "No large case was cut into tasks.";
}

// How the best target's name must start. This asks the compiler's runtime or
// the kernel about the CPU, and not Highway, which the library asks.
const char* BestFamilyOfThisCpu() {
#ifdef __aarch64__
  return (getauxval(AT_HWCAP) & HWCAP_SVE) != 0 ? "SVE" : "NEON";
#else
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"))
    return "AVX3";
  // Highway's SSE4 and AVX2 also need AES, which some CPUs lack.
  if (__builtin_cpu_supports("aes")) {
    if (__builtin_cpu_supports("avx2")) return "AVX2";
    if (__builtin_cpu_supports("sse4.2")) return "SSE4";
  }
  return __builtin_cpu_supports("ssse3") ? "SSSE3" : "SSE2";
#endif
}

TEST(SeededTargets, TheBestIsTheExpectedOne) {
  const char* const best = Target::Best().name();
  EXPECT_TRUE(absl::StartsWith(best, BestFamilyOfThisCpu()))
      << best << " is not " << BestFamilyOfThisCpu();
  // A run under an emulator names the exact target that its CPU must lead to.
  if (const char* const expected = std::getenv("PLUCK_EXPECT_TARGET")) {
    EXPECT_STREQ(best, expected);
  }
}

}  // namespace
}  // namespace pluck::testing
