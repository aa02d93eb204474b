// What the values of the environment variables mean. test_environment.py sets
// the variables themselves, in each language.

#include "pluck/dispatch/environment.h"

#include <fstream>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"

namespace pluck::internal {
namespace {

Target Worst() { return Target::Supported().back(); }

std::string WriteProfile(const std::string& lines) {
  std::string path = ::testing::TempDir() + "/environment.profile";
  std::ofstream(path) << "version = 1\n" << lines;
  return path;
}

void ExpectDefaults(const Environment& environment) {
  EXPECT_EQ(environment.target, Target::Best());
  EXPECT_FALSE(environment.forces_target);
  EXPECT_EQ(environment.threads, 0U);
  EXPECT_FALSE(environment.trace);
  for (const TuningKey& key : TuningKeys())
    EXPECT_EQ(environment.tuning.*key.field, DefaultTuning().*key.field);
}

void ExpectIgnored(const EnvironmentVariables& variables,
                   const std::string& assignment, const std::string& choices) {
  SCOPED_TRACE(assignment);
  const Environment environment = ParseEnvironment(variables);
  ExpectDefaults(environment);
  ASSERT_EQ(environment.warnings.size(), 1U);
  const std::string& warning = environment.warnings[0];
  EXPECT_TRUE(absl::StartsWith(warning, assignment)) << warning;
  EXPECT_TRUE(absl::StrContains(warning, choices)) << warning;
}

TEST(Environment, EmptyValuesAndATraceOfZeroChangeNothing) {
  for (const char* trace : {"", "0"}) {
    const Environment environment = ParseEnvironment({"", "", "", trace});
    ExpectDefaults(environment);
    EXPECT_TRUE(environment.warnings.empty());
  }
}

TEST(Environment, TakesEveryVariable) {
  const Environment environment =
      ParseEnvironment({absl::AsciiStrToLower(Worst().name()),
                        WriteProfile("prefetch_rows = 7"), "3", "1"});
  EXPECT_EQ(environment.target, Worst());
  EXPECT_TRUE(environment.forces_target);
  EXPECT_EQ(environment.tuning.prefetch_rows, 7);
  EXPECT_EQ(environment.threads, 3U);
  EXPECT_TRUE(environment.trace);
  EXPECT_TRUE(environment.warnings.empty());
}

TEST(Environment, OnlyAGoodTargetWinsOverTheProfile) {
  const std::string path =
      WriteProfile(absl::StrCat("target = ", Worst().name()));
  EXPECT_EQ(ParseEnvironment({Target::Best().name(), path}).target,
            Target::Best());
  for (const char* target : {"", "MMX"}) {
    const Environment environment = ParseEnvironment({target, path});
    EXPECT_EQ(environment.target, Worst());
    EXPECT_FALSE(environment.forces_target);
  }
}

TEST(Environment, ABadValueIsIgnoredWithOneWarning) {
  ExpectIgnored({"MMX"}, R"(PLUCK_TARGET="MMX")", Worst().name());
  ExpectIgnored({"a\nb"}, R"(PLUCK_TARGET="a\nb")", Worst().name());
  ExpectIgnored({"", "missing"}, R"(PLUCK_PROFILE="missing")", "No such file");
  ExpectIgnored({"", WriteProfile("old = 1\ntiny_rows = 1\nblock_rows = 0")},
                "PLUCK_PROFILE=", "line 4");
  for (const char* count :
       {"0", "-1", "two", "2.5", "2x", "99999999999999999999"}) {
    ExpectIgnored({"", "", count},
                  absl::StrCat("PLUCK_NUM_THREADS=\"", count, "\""),
                  "from 1 up");
  }
  for (const char* trace : {"2", "true"}) {
    ExpectIgnored({"", "", "", trace},
                  absl::StrCat("PLUCK_TRACE=\"", trace, "\""), "0 and 1");
  }
}

TEST(Environment, AProfileWithAnUnknownKeyStillLoads) {
  const Environment environment =
      ParseEnvironment({"", WriteProfile("old = 1\nprefetch_rows = 7")});
  EXPECT_EQ(environment.tuning.prefetch_rows, 7);
  ASSERT_EQ(environment.warnings.size(), 1U);
  EXPECT_TRUE(absl::StrContains(environment.warnings[0], "line 2: old"));
}

TEST(Environment, SpareMemory) {
  EXPECT_EQ(ParseEnvironment({"", "", "", "", "3"}).spare_bytes, 3U << 20);
  ExpectIgnored({"", "", "", "", "-1"}, "PLUCK_SPARE_MIB=\"-1\"", "from 0 up");
}

}  // namespace
}  // namespace pluck::internal
