// The rules of GatherND in docs/semantics.md, on every target and executor.

#include "pluck/kernels/gather_nd.h"

#include "pluck/tests/support/fixture.h"

namespace pluck::testing {
namespace {

class GatherNDTest : public OperatorTest {};

PLUCK_TEST_ON_EVERY_CONTEXT(GatherNDTest);

TEST_P(GatherNDTest, TuplesAndBatches) {
  EXPECT_TRUE(
      Gives(GatherND(c_, d_.view(), Ints({2, 2}, {-1, -3, -2, 2}).view()),
            Ints({21, 13})));
  EXPECT_TRUE(Fails(GatherND(c_, d_.view(), Ints({1, 2}, {0, 3}).view()),
                    kOutOfRange, {"index 3", "[0,1]", "axis 1"}));
  const Array cube = Ints({2, 3, 2}, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
  EXPECT_TRUE(Gives(
      GatherND(c_, cube.view(), Ints({2, 3, 1}, {1, 0, 1, 0, 0, 1}).view(), 2),
      Ints({2, 3}, {1, 2, 5, 6, 8, 11})));
  EXPECT_TRUE(Fails(GatherND(c_, cube.view(), Ints({1, 1}, {0}).view(), 1),
                    kInvalid, {"batch dimension 0"}));
}

TEST_P(GatherNDTest, ASizeThatOverflowsIsRefused) {
  EXPECT_TRUE(
      Fails(GatherND(c_, too_large_, v_.view()), kInvalid, {"overflows"}));
}

}  // namespace
}  // namespace pluck::testing
