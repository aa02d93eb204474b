// The rules of Compress in docs/semantics.md, on every target and executor.

#include "pluck/kernels/compress.h"

#include "pluck/tests/support/fixture.h"

namespace pluck::testing {
namespace {

class CompressTest : public OperatorTest {};

PLUCK_TEST_ON_EVERY_CONTEXT(CompressTest);

TEST_P(CompressTest, Conditions) {
  EXPECT_TRUE(Gives(Compress(c_, d_.view(), Ints({0, 1}).view(), 1),
                    Ints({2, 1}, {12, 22})));
  EXPECT_TRUE(Gives(Compress(c_, d_.view(), Ints({0, 1, 0, 0, 1}).view()),
                    Ints({12, 22})));
  EXPECT_TRUE(
      Gives(Compress(c_, v_.view(), Ints({1, 0, 1, 0}).view()), Ints({7, 9})));
  EXPECT_TRUE(Fails(Compress(c_, v_.view(), Ints({1, 0, 0, 1}).view()),
                    kOutOfRange, {"position 3", "only 3"}));
  EXPECT_TRUE(
      Fails(Compress(c_, d_.view(), d_.view(), 0), kInvalid, {"rank 1"}));
  EXPECT_TRUE(Fails(Compress(c_, d_.view(), Ints({1, 2}, {1, 1}).view()),
                    kInvalid, {"the data's shape"}));
}

TEST_P(CompressTest, OutputsAreChecked) {
  int64_t memory[4] = {0, 1, 2, 0};
  EXPECT_TRUE(Fails(
      CompressInto(c_, v_.view(), TensorView(memory, {2}), 0, {memory, {1}}),
      kInvalid, {"overlaps"}));
}

TEST_P(CompressTest, ASizeThatOverflowsIsRefused) {
  EXPECT_TRUE(
      Fails(Compress(c_, too_large_, v_.view()), kInvalid, {"overflows"}));
}

}  // namespace
}  // namespace pluck::testing
