// The rules of ScatterND in docs/semantics.md, on every target and executor.

#include "pluck/kernels/scatter_nd.h"

#include "pluck/tests/support/fixture.h"

namespace pluck::testing {
namespace {

class ScatterNDTest : public OperatorTest {};

PLUCK_TEST_ON_EVERY_CONTEXT(ScatterNDTest);

TEST_P(ScatterNDTest, ElementsAndRows) {
  EXPECT_TRUE(Gives(ScatterND(c_, d_.view(), Ints({2, 2}, {1, -1, 0, 0}).view(),
                              one_two_.view()),
                    Ints({2, 3}, {2, 12, 13, 21, 22, 1})));
  EXPECT_TRUE(Gives(ScatterND(c_, d_.view(), Ints({1, 1}, {1}).view(),
                              Ints({1, 3}, {1, 2, 3}).view()),
                    Ints({2, 3}, {11, 12, 13, 1, 2, 3})));
}

TEST_P(ScatterNDTest, APaddingIndexIsLeftOut) {
  for (const ScatterMode mode : {ScatterMode::kError, ScatterMode::kClip,
                                 ScatterMode::kWrap, ScatterMode::kDrop}) {
    const ScatterOptions options = {Reduction::kNone, mode, -1};
    EXPECT_TRUE(
        Gives(ScatterND(c_, d_.view(), Ints({2, 2}, {9, -1, 1, 0}).view(),
                        one_two_.view(), options),
              Ints({2, 3}, {11, 12, 13, 2, 22, 23})));
  }
}

}  // namespace
}  // namespace pluck::testing
