// The rules of MaskedScatter in docs/semantics.md, on every target and
// executor.

#include "pluck/kernels/masked_scatter.h"

#include "pluck/tests/support/fixture.h"

namespace pluck::testing {
namespace {

class MaskedScatterTest : public OperatorTest {
 protected:
  auto Masked(const Array& data, const Array& mask, const Array& values) const {
    return MaskedScatter(c_, data.view(), mask.view(), values.view());
  }
};

PLUCK_TEST_ON_EVERY_CONTEXT(MaskedScatterTest);

TEST_P(MaskedScatterTest, Masks) {
  const Array ends = Bools({1, 0, 1});
  EXPECT_TRUE(Gives(Masked(v_, ends, one_two_), Ints({1, 8, 2})));
  EXPECT_TRUE(Gives(Masked(v_, ends, Ints({}, {0})), Ints({0, 8, 0})));
  EXPECT_TRUE(
      Fails(Masked(v_, ends, Ints({1, 2, 3})), kInvalid, {"{3}", "{2}"}));
  EXPECT_TRUE(Gives(Masked(d_, Bools({0, 1}), Ints({1, 3}, {1, 2, 3})),
                    Ints({2, 3}, {11, 12, 13, 1, 2, 3})));
}

}  // namespace
}  // namespace pluck::testing
