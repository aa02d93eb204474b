// The rules of BooleanMask in docs/semantics.md, on every target and executor.

#include "pluck/kernels/boolean_mask.h"

#include "pluck/tests/support/fixture.h"

namespace pluck::testing {
namespace {

class BooleanMaskTest : public OperatorTest {};

PLUCK_TEST_ON_EVERY_CONTEXT(BooleanMaskTest);

TEST_P(BooleanMaskTest, MasksAndShapes) {
  EXPECT_TRUE(Gives(BooleanMask(c_, d_.view(), Ints({0, 1}).view()),
                    Ints({1, 3}, {21, 22, 23})));
  EXPECT_TRUE(Gives(BooleanMask(c_, d_.view(), Scan(x_)), Ints({12, 21, 23})));
  EXPECT_TRUE(Gives(BooleanMask(c_, d_.view(), Ints({}, {0}).view()),
                    Ints({0, 2, 3}, {})));
  EXPECT_EQ(*InferBooleanMaskShape({2, 3, 4}, {2, 3}),
            TensorShape({kUnknownDim, 4}));
  EXPECT_EQ(*InferBooleanMaskShape({2, 3, 4}, Scan(x_)), TensorShape({3, 4}));
  const Array v = Ints({7, 8, 9});
  EXPECT_TRUE(Fails(BooleanMask(c_, v.view(), Ints({1, 0}).view()), kInvalid,
                    {"{3}", "{2}"}));
  EXPECT_TRUE(
      Fails(BooleanMask(c_, v.view(), x_.view()), kInvalid, {"{3}", "{2,3}"}));
}

}  // namespace
}  // namespace pluck::testing
