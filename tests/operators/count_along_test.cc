// The rules of CountNonZeroAlong in docs/semantics.md, on every target and
// executor.

#include "pluck/kernels/count_along.h"

#include "pluck/tests/support/fixture.h"

namespace pluck::testing {
namespace {

class CountAlongTest : public OperatorTest {};

PLUCK_TEST_ON_EVERY_CONTEXT(CountAlongTest);

TEST_P(CountAlongTest, Axes) {
  EXPECT_TRUE(Gives(CountNonZeroAlong(c_, x_.view(), {0}), Ints({1, 1, 1})));
  EXPECT_TRUE(Gives(CountNonZeroAlong(c_, Scan(x_), {-1}), Ints({1, 2})));
  EXPECT_TRUE(Gives(CountNonZeroAlong(c_, x_.view(), {1, 0}, {true}),
                    Ints({1, 1}, {3})));
  EXPECT_TRUE(Gives(CountNonZeroAlong(c_, x_.view(), {}),
                    Ints({2, 3}, {0, 1, 0, 1, 0, 1})));
  EXPECT_TRUE(
      Gives(CountNonZeroAlong(c_, Ints({0, 2}, {}).view(), {0}), Ints({0, 0})));
  EXPECT_TRUE(
      Fails(CountNonZeroAlong(c_, x_.view(), {1, -1}), kInvalid, {"twice"}));
  EXPECT_TRUE(
      Fails(CountNonZeroAlong(c_, x_.view(), {2}), kInvalid, {"axis 2"}));
}

TEST_P(CountAlongTest, CountsOfColumnsPassAByte) {
  for (const int64_t width : {3, 70}) {
    const Array ones = Ints({1000, width}, Dims(1000 * width, 1));
    EXPECT_TRUE(Gives(CountNonZeroAlong(c_, ones.view(), {0}),
                      Ints(Dims(width, 1000))));
  }
}

TEST_P(CountAlongTest, ABroadcastAxisIsCountedAtOnce) {
  constexpr int64_t kMany = int64_t{1} << 50;
  const TensorView x(x_.type, x_.bytes.data(), {kMany, 3}, {0, 8});
  EXPECT_TRUE(Gives(CountNonZeroAlong(c_, x, {0}), Ints({0, kMany, 0})));
  EXPECT_TRUE(Fails(CountNonZeroAlong(c_, x, {1}), kExhausted, {}));
}

}  // namespace
}  // namespace pluck::testing
