// The rules of GatherReduce in docs/semantics.md, on every target and executor.

#include "pluck/kernels/gather_reduce.h"

#include <array>
#include <cmath>

#include "pluck/kernels/gather_dequantize.h"
#include "pluck/tests/support/fixture.h"

namespace pluck::testing {
namespace {

using E = ElementType;

class GatherReduceTest : public OperatorTest {
 protected:
  using R = BagReduction;
  static constexpr auto kNone = std::nullopt;

  auto Bags(const Array& data, const Array& indices, const Dims& offsets,
            const GatherReduceOptions& options = {}) const {
    return GatherReduce(c_, data.view(), indices.view(), Ints(offsets).view(),
                        options);
  }

  // Reduces a whole vector as one bag.
  auto Total(const Array& data, const GatherReduceOptions& options = {}) const {
    return GatherReduce(c_, data.view(), kNone, Ints({0, data.size()}).view(),
                        options);
  }

  const Array table_ = Floats({2, 3}, {11, 12, 13, 21, 22, 23});
  const Array i_ = Ints({0, 1, 1});
};

PLUCK_TEST_ON_EVERY_CONTEXT(GatherReduceTest);

TEST_P(GatherReduceTest, BagsByOffsets) {
  for (const auto& [reduction, first] :
       {std::pair(R::kSum, std::array<float, 3>{32, 34, 36}),
        {R::kMean, {16, 17, 18}},
        {R::kMin, {11, 12, 13}},
        {R::kMax, {21, 22, 23}}}) {
    EXPECT_TRUE(Gives(
        Bags(table_, i_, {0, 2, 2, 3}, {reduction}),
        Floats({3, 3}, {first[0], first[1], first[2], 0, 0, 0, 21, 22, 23})));
  }
  EXPECT_TRUE(
      Gives(GatherReduce(c_, table_.view(), kNone, Ints({0, 0, 2}).view()),
            Floats({2, 3}, {0, 0, 0, 32, 34, 36})));
}

TEST_P(GatherReduceTest, WeightsAndPadding) {
  const Array both = Ints({1, 2}, {0, -1}), weights = Floats({1, 2}, {2, 1});
  const auto reduce = [&](const Array& indices,
                          const GatherReduceOptions& options) {
    return GatherReduce(c_, table_.view(), indices.view(), kNone, options);
  };
  const Array first = Floats({1, 3}, {11, 12, 13});
  EXPECT_TRUE(Gives(reduce(both, {R::kSum, weights.view()}),
                    Floats({1, 3}, {43, 46, 49})));
  EXPECT_TRUE(Gives(reduce(Ints({1, 2}, {0, 1}), {R::kMean, kNone, 1}), first));
  EXPECT_TRUE(Gives(reduce(both, {R::kMean, kNone, -1}), first));
  EXPECT_TRUE(
      Gives(reduce(both, {R::kMean, kNone, 1}), Floats({1, 3}, {16, 17, 18})));
  EXPECT_TRUE(
      Gives(reduce(Ints({1, 2}, {99, 0}), {R::kMax, kNone, 99}), first));
  EXPECT_TRUE(Gives(reduce(Ints({1, 1}, {1}), {R::kMax, kNone, 1}),
                    Floats({1, 3}, {0, 0, 0})));
}

TEST_P(GatherReduceTest, Arithmetic) {
  const MLDataType half = TypeOf(E::kFloat16);
  const Array halves =
      List<uint16_t>({0x6800, 0x3C00, 0x3C00, 0x3C00, 0x3C00}, half);
  EXPECT_TRUE(Gives(Total(halves), List<uint16_t>({0x6802}, half)));
  EXPECT_TRUE(Gives(Total(halves, {R::kSum, kNone, kNone, table_.type}),
                    List<float>({2052})));
  EXPECT_TRUE(Gives(Total(List<float>({1e8, 1, -1e8})), List<float>({0})));
  EXPECT_TRUE(Gives(Total(Ints({INT64_MAX, 1})), Ints({INT64_MIN})));
  EXPECT_TRUE(Gives(Total(List<float>({-0.0F, 0, -0.0F}), {R::kMax}),
                    List<float>({0})));
  EXPECT_TRUE(Gives(Total(List<float>({0, -0.0F, 0}), {R::kMin}),
                    List<float>({-0.0F})));
  for (const R reduction : {R::kMin, R::kMax})
    EXPECT_TRUE(std::isnan(
        (*Total(List<float>({1, NAN, 2}), {reduction})->As<float>())[0]));
}

TEST_P(GatherReduceTest, TotalsOfInt32AreMadeInInt64) {
  const Array large = List<int32_t>({1 << 30, 1 << 30, 1 << 30});
  EXPECT_TRUE(Fails(Total(large), kInvalid, {"3221225472", "bag 0", "int64"}));
  EXPECT_TRUE(Gives(Total(List<int32_t>({INT32_MAX, INT32_MAX, INT32_MIN})),
                    List<int32_t>({INT32_MAX - 1})));
  GatherReduceOptions options;
  options.result_type = TypeOf(E::kInt64);
  EXPECT_TRUE(Gives(Total(large, options), Ints({3221225472})));
  options.weights = large.view();
  EXPECT_TRUE(Gives(Total(large, options), Ints({int64_t{3} << 60})));
  // These products add up to 2^64, which would wrap to 0.
  const Array lowest = List(std::vector<int32_t>(4, INT32_MIN));
  options.weights = lowest.view();
  EXPECT_TRUE(Fails(Total(lowest, options), kInvalid, {"overflows int64"}));
  EXPECT_TRUE(Gives(Total(lowest, {R::kMax, kNone, kNone, TypeOf(E::kInt64)}),
                    Ints({INT32_MIN})));
  EXPECT_TRUE(Fails(Total(large, {R::kSum, kNone, kNone, TypeOf(E::kFloat)}),
                    kInvalid, {"int32 or int64"}));
}

TEST_P(GatherReduceTest, BadBags) {
  EXPECT_TRUE(Fails(Bags(table_, i_, {1, 3}), kInvalid,
                    {"GatherReduce: offset 1 at position 0"}));
  EXPECT_TRUE(Fails(Bags(table_, i_, {0, 2, 1, 3}), kInvalid,
                    {"offset 1 at position 2", "below the 2"}));
  EXPECT_TRUE(Fails(Bags(table_, i_, {0, 4, 3}), kInvalid,
                    {"offset 4 at position 1", "3 indices"}));
  EXPECT_TRUE(Fails(Bags(table_, i_, {0, 2}), kInvalid,
                    {"offset 2 at position 1", "include_last_offset"}));
  EXPECT_TRUE(Fails(Bags(table_, i_, {}), kInvalid, {"offsets"}));
  EXPECT_TRUE(
      Fails(Bags(table_, Ints({1, 1}, {0}), {0, 1}), kInvalid, {"{1,1}"}));
  EXPECT_TRUE(Fails(GatherReduce(c_, table_.view(), kNone), kInvalid,
                    {"indices", "offsets"}));
  for (const auto padding : {std::optional<int64_t>(), {0}}) {
    EXPECT_TRUE(Fails(
        Bags(table_, Ints({0, 2, -3}), {0, 1, 3}, {R::kSum, kNone, padding}),
        kOutOfRange, {"index 2 at position [1]"}));
  }
}

TEST_P(GatherReduceTest, BadOptions) {
  const Array three = List<float>({1, 2, 3});
  EXPECT_TRUE(Fails(Total(i_, {R::kMean}), kInvalid, {"int64", "no mean"}));
  EXPECT_TRUE(Fails(Total(three, {R::kMax, three.view()}), kInvalid,
                    {"weights", "sum"}));
  EXPECT_TRUE(Fails(Total(three, {R::kSum, Floats({1, 1}, {0.5}).view()}),
                    kInvalid, {"{3}", "{1,1}"}));
  EXPECT_TRUE(Fails(Total(three, {R::kSum, i_.view()}), kInvalid,
                    {"weights", "int64"}));
  EXPECT_TRUE(
      Fails(Total(three, {R::kSum, kNone, 0}), kInvalid, {"no indices"}));
  EXPECT_TRUE(Fails(Total(i_, {R::kSum, kNone, kNone, three.type}), kInvalid,
                    {"result must be int64"}));
  EXPECT_TRUE(Fails(Total(List<int8_t>({1})), kInvalid, {"int8"}));
}

TEST_P(GatherReduceTest, AnOutputMayNotOverlapAnyInput) {
  std::vector<float> floats(4, 1);
  const MutableTensorView out(floats.data(), {1, 4});
  const Array codes = Bytes({1, 2}, {1, 2}), zero = Ints(Dims{0}),
              line = Ints({1, 1}, {0}), data(out.type(), {1, 4});
  const TensorView last(&floats[3], {1, 1});
  const QuantizedTable table =
      *QuantizedTable::FromBlocks(codes.view(), last, 0, {4, 4});
  EXPECT_TRUE(Fails(GatherDequantizeInto(c_, table, zero.view(), out), kInvalid,
                    {"overlap"}));
  EXPECT_TRUE(Fails(GatherReduceInto(c_, table, line.view(), kNone, out),
                    kInvalid, {"overlap"}));
  EXPECT_TRUE(Fails(GatherReduceInto(c_, data.view(), line.view(), kNone, out,
                                     {R::kSum, last}),
                    kInvalid, {"overlap"}));
}

}  // namespace
}  // namespace pluck::testing
