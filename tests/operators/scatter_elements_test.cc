// The rules of ScatterElements in docs/semantics.md, on every target and
// executor.

#include "pluck/kernels/scatter_elements.h"

#include "pluck/tests/support/fixture.h"

namespace pluck::testing {
namespace {

class ScatterElementsTest : public OperatorTest {};

PLUCK_TEST_ON_EVERY_CONTEXT(ScatterElementsTest);

TEST_P(ScatterElementsTest, AlongAnAxis) {
  EXPECT_TRUE(Gives(ScatterElements(c_, d_.view(), Ints({2, 1}, {2, 0}).view(),
                                    Ints({2, 1}, {1, 2}).view(), 1),
                    Ints({2, 3}, {11, 12, 1, 2, 22, 23})));
}

TEST_P(ScatterElementsTest, APaddingIndexIsLeftOut) {
  for (const ScatterMode mode : {ScatterMode::kError, ScatterMode::kClip,
                                 ScatterMode::kWrap, ScatterMode::kDrop}) {
    const ScatterOptions options = {Reduction::kNone, mode, -1};
    EXPECT_TRUE(Gives(ScatterElements(c_, v_.view(), Ints({-1, 1}).view(),
                                      one_two_.view(), 0, options),
                      Ints({7, 2, 9})));
  }
}

}  // namespace
}  // namespace pluck::testing
