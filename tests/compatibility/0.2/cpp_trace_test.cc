// A program that uses Context::WithTrace. Later releases must pass it unedited,
// so it counts the lines and does not read them.

#include <cstdint>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/nonzero.h"

namespace {

constexpr int64_t kValues[] = {2, 0, 1};

class Trace : public testing::Test {
 protected:
  const pluck::TensorView x_{kValues, {3}};
  std::vector<std::string> lines_;
  const pluck::Context context_ = pluck::Context().WithTrace(
      [this](const std::string& line) { lines_.push_back(line); });
};

TEST_F(Trace, GetsOneLineForEachCall) {
  EXPECT_TRUE(pluck::Gather(context_, x_, x_).ok());
  EXPECT_EQ(lines_.size(), 1U);
  EXPECT_TRUE(pluck::NonZero(context_, x_).ok());
  EXPECT_EQ(lines_.size(), 2U);
  for (const std::string& line : lines_) {
    EXPECT_FALSE(line.empty());
    EXPECT_EQ(line.find('\n'), std::string::npos);
  }
}

TEST_F(Trace, GetsALineForAFailedCall) {
  EXPECT_FALSE(pluck::Gather(context_, {kValues, {1}}, x_).ok());
  EXPECT_EQ(lines_.size(), 1U);
}

TEST_F(Trace, StaysInCopiesUntilItIsTurnedOff) {
  const pluck::Context copy = context_.WithTarget(pluck::Target::Best());
  EXPECT_TRUE(pluck::Gather(copy, x_, x_).ok());
  EXPECT_TRUE(pluck::Gather(copy.WithTrace(nullptr), x_, x_).ok());
  EXPECT_EQ(lines_.size(), 1U);
}

}  // namespace
