// The rules of ArgMax and ArgMin in docs/semantics.md, on every target and
// executor.

#include "pluck/kernels/arg_max.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "pluck/tests/support/fixture.h"

namespace pluck::testing {
namespace {

class ArgMaxTest : public OperatorTest {};

PLUCK_TEST_ON_EVERY_CONTEXT(ArgMaxTest);

TEST_P(ArgMaxTest, TheFirstOfEqualsWinsUnlessTheLastIsAskedFor) {
  const Array x = Ints({2, 3}, {2, 5, 5, 5, 0, 0});
  EXPECT_TRUE(Gives(ArgMax(c_, x.view(), 1), Ints({1, 0})));
  EXPECT_TRUE(
      Gives(ArgMax(c_, x.view(), -1, {true, true}), Ints({2, 1}, {2, 0})));
  EXPECT_TRUE(Gives(ArgMin(c_, x.view()), Ints({}, {4})));
  EXPECT_TRUE(Gives(ArgMin(c_, x.view(), std::nullopt, {true, true}),
                    Ints({1, 1}, {5})));
}

// The lanes of a vector that lie beyond a row hold zeros, which must not win.
TEST_P(ArgMaxTest, EveryElementMayBeWorseThanZero) {
  for (int64_t length = 2; length <= 100; ++length) {
    std::vector<int8_t> small(length, -9);
    std::vector<float> floats(length, 9);
    small[length / 2] = -1;
    floats[length / 2] = 1;
    EXPECT_TRUE(
        Gives(ArgMax(c_, {small.data(), {length}}), Ints({}, {length / 2})));
    EXPECT_TRUE(
        Gives(ArgMin(c_, {floats.data(), {length}}), Ints({}, {length / 2})));
  }
}

// From 8 MiB on, the axis is prefetched and taken in shorter steps.
TEST_P(ArgMaxTest, ALargeInputAlongItsFirstAxis) {
  constexpr int64_t kLength = 19;
  constexpr int64_t kColumns = 120'001;
  std::vector<float> x(kLength * kColumns);
  Dims first(kColumns);
  for (int64_t column = 0; column < kColumns; ++column) {
    first[column] = column % kLength;
    const int64_t tie = std::min(first[column] + column % 7, kLength - 1);
    x[first[column] * kColumns + column] = x[tie * kColumns + column] =
        column % 1000 == 0 ? NAN : 1;
  }
  EXPECT_TRUE(
      Gives(ArgMax(c_, {x.data(), {kLength, kColumns}}, 0), Ints(first)));
}

TEST_P(ArgMaxTest, ANanWinsInBoth) {
  const Array x = Floats({4}, {1, NAN, 3, -NAN});
  EXPECT_TRUE(Gives(ArgMax(c_, x.view()), Ints({}, {1})));
  EXPECT_TRUE(Gives(ArgMin(c_, x.view()), Ints({}, {1})));
}

TEST_P(ArgMaxTest, AnEmptyAxisHasNoBest) {
  const Array x = Ints({0, 2}, {});
  EXPECT_TRUE(Fails(ArgMax(c_, x.view(), 0), kInvalid, {"empty"}));
  EXPECT_TRUE(Fails(ArgMin(c_, x.view()), kInvalid, {"ArgMin", "empty"}));
  EXPECT_TRUE(Gives(ArgMax(c_, x.view(), 1), Ints({0}, {})));
  EXPECT_TRUE(Fails(ArgMax(c_, x.view(), 2), kInvalid, {"axis 2"}));
}

TEST_P(ArgMaxTest, ABroadcastAxisIsReadOnce) {
  constexpr int64_t kMany = int64_t{1} << 50;
  const TensorView x(x_.type, x_.bytes.data(), {kMany, 3}, {0, 8});
  EXPECT_TRUE(Gives(ArgMax(c_, x, 0, {false, true}), Ints(Dims(3, kMany - 1))));
  EXPECT_TRUE(Gives(ArgMax(c_, x), Ints({}, {1})));
}

}  // namespace
}  // namespace pluck::testing
