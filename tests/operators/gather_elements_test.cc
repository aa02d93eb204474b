// The rules of GatherElements in docs/semantics.md, on every target and
// executor.

#include "pluck/kernels/gather_elements.h"

#include "pluck/tests/support/fixture.h"

namespace pluck::testing {
namespace {

class GatherElementsTest : public OperatorTest {};

PLUCK_TEST_ON_EVERY_CONTEXT(GatherElementsTest);

TEST_P(GatherElementsTest, IndicesAndShapes) {
  const auto elements = [&](const Array& indices) {
    return GatherElements(c_, d_.view(), indices.view(), 1);
  };
  EXPECT_TRUE(Gives(elements(Ints({2, 2}, {-1, 0, -3, -2})),
                    Ints({2, 2}, {13, 11, 21, 22})));
  EXPECT_TRUE(Gives(elements(Ints({1, 4}, {2, 2, 0, 1})),
                    Ints({1, 4}, {13, 13, 11, 12})));
  EXPECT_TRUE(
      Fails(elements(Ints({3, 1}, {0, 0, 0})), kInvalid, {"{3,1}", "larger"}));
}

TEST_P(GatherElementsTest, ASizeThatOverflowsIsRefused) {
  EXPECT_TRUE(Fails(GatherElements(c_, v_.view(), too_large_), kInvalid,
                    {"overflows"}));
}

}  // namespace
}  // namespace pluck::testing
