// The rules of TopK in docs/semantics.md, on every target and executor.

#include "pluck/kernels/top_k.h"

#include <algorithm>
#include <cmath>

#include "pluck/tests/support/fixture.h"

namespace pluck::testing {
namespace {

class TopKTest : public OperatorTest {
 protected:
  void ExpectTop(const Array& x, const TopKOptions& options,
                 const Array& values, const Dims& indices) {
    const auto top = TopK(c_, x.view(), values.size(), -1, options);
    ASSERT_TRUE(top.ok()) << top.status();
    EXPECT_EQ(Array::Read(top->values), values);
    EXPECT_EQ(Array::Read(top->indices), Ints(indices));
  }
};

PLUCK_TEST_ON_EVERY_CONTEXT(TopKTest);

TEST_P(TopKTest, TheFirstOfEqualsWins) {
  const Array x = Ints({1, 2, 2, 0, 2});
  ExpectTop(x, {}, Ints({2, 2}), {1, 2});
  ExpectTop(x, {/*largest=*/false}, Ints({0, 1}), {3, 0});
  ExpectTop(Floats({2}, {-0.0F, 0}), {}, Floats({1}, {-0.0F}), {0});
}

TEST_P(TopKTest, UnsortedResultsAreInTheOrderOfTheirIndices) {
  ExpectTop(Ints({1, 9, 3, 7}), {true, /*sorted=*/false}, Ints({9, 3, 7}),
            {1, 2, 3});
}

TEST_P(TopKTest, ANanOfEitherSignIsTheLargest) {
  for (const float nan : {NAN, -NAN}) {
    const Array x = Floats({3}, {1, nan, INFINITY});
    ExpectTop(x, {}, Floats({2}, {nan, INFINITY}), {1, 2});
    ExpectTop(x, {/*largest=*/false}, Floats({2}, {1, INFINITY}), {0, 2});
  }
}

TEST_P(TopKTest, MagnitudesKeepTheirSigns) {
  TopKOptions options;
  options.by_magnitude = true;
  ExpectTop(Floats({3}, {1, -5, 3}), options, Floats({2}, {-5, 3}), {1, 2});
  ExpectTop(List<int8_t>({127, -128}), options, List<int8_t>({-128}), {1});
}

// The sort takes the top bits first. Here they tell only the clusters apart.
TEST_P(TopKTest, EqualsKeepTheirOrderWithinClusters) {
  constexpr int64_t kLength = 3000;
  Dims values(kLength);
  Dims order(kLength);
  for (int64_t i = 0; i < kLength; ++i) {
    values[i] = (i * 7 % 101 << 50) + i * i % 5;
    order[i] = i;
  }
  std::sort(order.begin(), order.end(), [&](int64_t a, int64_t b) {
    return values[a] != values[b] ? values[a] > values[b] : a < b;
  });
  const auto top = TopK(c_, Ints(values).view(), kLength);
  ASSERT_TRUE(top.ok()) << top.status();
  EXPECT_EQ(Array::Read(top->indices), Ints(order));
}

TEST_P(TopKTest, AKOfZeroGivesNothing) {
  ExpectTop(Ints({4, 5}), {}, Ints({0}, {}), {});
}

TEST_P(TopKTest, BadArgumentsAreNamed) {
  EXPECT_TRUE(Fails(TopK(c_, x_.view(), 4), kInvalid, {"k", "4", "3"}));
  const float scores[] = {1, 2};
  float value;
  int32_t index;
  EXPECT_TRUE(
      Fails(TopKInto(c_, {scores, {2}}, 1, 0, {&value, {1}}, {&index, {1}}),
            kInvalid, {"indices: ", "index_type"}));
  EXPECT_TRUE(Fails(TopK(c_, x_.view(), -1), kInvalid, {"k", "-1"}));
  EXPECT_TRUE(Fails(TopK(c_, x_.view(), 1, 2), kInvalid, {"axis 2"}));
  EXPECT_TRUE(
      Fails(TopK(c_, Array(TypeOf(ElementType::kComplex64), {2}).view(), 1),
            kInvalid, {"complex64"}));
  TopKOptions options;
  options.index_type = ElementType::kInt32;
  const TensorView long_row(x_.type, x_.bytes.data(), {int64_t{1} << 32}, {0});
  EXPECT_TRUE(Fails(TopK(c_, long_row, 1, 0, options), kInvalid, {"int32"}));
}

TEST_P(TopKTest, TheOutputsMayNotOverlap) {
  int64_t both[2] = {};
  EXPECT_TRUE(
      Fails(TopKInto(c_, x_.view(), 1, 1, {both, {2, 1}}, {both, {2, 1}}),
            kInvalid, {"overlap"}));
}

TEST_P(TopKTest, ABroadcastAxisIsRankedAtOnce) {
  const TensorView x(x_.type, x_.bytes.data(), {int64_t{1} << 50}, {0});
  EXPECT_EQ(Array::Read(TopK(c_, x, 3)->indices), Ints({0, 1, 2}));
}

}  // namespace
}  // namespace pluck::testing
