// The rules of BinCount in docs/semantics.md, on every target and executor.

#include "pluck/kernels/bin_count.h"
#include "pluck/tests/support/fixture.h"

namespace pluck::testing {
namespace {

class BinCountTest : public OperatorTest {};

PLUCK_TEST_ON_EVERY_CONTEXT(BinCountTest);

TEST_P(BinCountTest, WithALength) {
  EXPECT_TRUE(
      Gives(BinCount(c_, Ints({2, 0, 2, 1, 0}).view(), 4), Ints({2, 1, 2, 0})));
  EXPECT_TRUE(Gives(BinCount(c_, Ints({-1, 0}).view(), 3), Ints({1, 0, 1})));
}

TEST_P(BinCountTest, WithNoLength) {
  EXPECT_TRUE(Gives(BinCount(c_, Ints({2, 0, 2}).view()), Ints({1, 0, 2})));
  EXPECT_TRUE(Gives(BinCount(c_, Ints({}).view()), Ints({})));
  EXPECT_TRUE(Gives(BinCount(c_, List<uint8_t>({1, 255}).view(), std::nullopt,
                             {ScatterMode::kError, 255}),
                    Ints({0, 1})));
  EXPECT_TRUE(
      Fails(BinCount(c_, Ints({2, -1}).view()), kOutOfRange, {"one is -1"}));
  EXPECT_TRUE(Fails(BinCount(c_, List<uint64_t>({UINT64_MAX}).view()),
                    kOutOfRange, {"18446744073709551615"}));
  EXPECT_TRUE(Fails(BinCount(c_, v_.view(), std::nullopt, {ScatterMode::kClip}),
                    kInvalid, {"give a length"}));
}

TEST_P(BinCountTest, ALateKeyMayBeTheLargestOrNegative) {
  Dims keys(10000, 1);
  keys.back() = 99;
  Dims counts(100);
  counts[1] = 9999;
  counts[99] = 1;
  EXPECT_TRUE(Gives(BinCount(c_, Ints(keys).view()), Ints(counts)));
  keys.back() = -1;
  EXPECT_TRUE(
      Fails(BinCount(c_, Ints(keys).view()), kOutOfRange, {"one is -1"}));
}

}  // namespace
}  // namespace pluck::testing
