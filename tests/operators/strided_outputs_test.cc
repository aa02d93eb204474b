// Outputs with strides, and conversion on the way. The drawn cases check every
// operator's results; these are the rules at the edges.

#include <vector>

#include "pluck/kernels/count_along.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/kernels/scatter.h"
#include "pluck/tests/support/expect.h"

namespace pluck::testing {
namespace {

TEST(StridedOutputs, GatherWritesOnlyItsSlice) {
  const Array data = Floats({2, 3}, {11, 12, 13, 21, 22, 23});
  std::vector<float> buffer(16, -1);
  ASSERT_TRUE(GatherInto(Context(), data.view(), Ints({1, 0}).view(), 0,
                         {&buffer[2], {2, 3}, {32, 4}})
                  .ok());
  EXPECT_EQ(buffer, (std::vector<float>{-1, -1, 21, 22, 23, -1, -1, -1,  //
                                        -1, -1, 11, 12, 13, -1, -1, -1}));
}

TEST(StridedOutputs, AnOutputThatOverlapsItselfIsRefused) {
  const Array data = Floats({2, 2}, {1, 2, 3, 4}), picks = Ints({1, 0});
  float buffer[4] = {};
  for (const Dims& strides : {Dims{0, 4}, Dims{4, 4}, Dims{8, 2}}) {
    const MutableTensorView out(buffer, {2, 2}, strides);
    EXPECT_TRUE(Fails(GatherInto(Context(), data.view(), picks.view(), 0, out),
                      kInvalid, {"byte strides", "overlap each other"}));
    EXPECT_TRUE(Fails(ScatterInPlace(Context(), out, picks.view(), data.view()),
                      kInvalid, {"overlap each other"}));
  }
  EXPECT_EQ(std::vector<float>(buffer, buffer + 4), std::vector<float>(4));
}

TEST(StridedOutputs, SlicesThatShareNoByteDoNotOverlap) {
  std::vector<float> cache = {1, 0, 2, 0, 3, 0};
  const TensorView first(cache.data(), {3}, {8});
  const MutableTensorView second(&cache[1], {3}, {8});
  const Array picks = Ints({2, 1, 0});
  ASSERT_TRUE(ScatterInPlace(Context(), second, picks.view(), first).ok());
  EXPECT_EQ(cache, (std::vector<float>{1, 3, 2, 2, 3, 1}));
  EXPECT_TRUE(Fails(ScatterInPlace(Context(), second, picks.view(),
                                   TensorView(cache.data(), {3})),
                    kInvalid, {"overlaps the input"}));
}

TEST(StridedOutputs, TheSameStartWithOtherStridesIsNotInPlace) {
  float square[4] = {1, 2, 3, 4};
  const Array row = Floats({1, 2}, {5, 6});
  EXPECT_TRUE(Fails(ScatterInto(Context(), {square, {2, 2}}, Ints({0}).view(),
                                row.view(), 0, {square, {2, 2}, {4, 8}}),
                    kInvalid, {"overlaps the input"}));
}

TEST(StridedOutputs, CoordinatesAndCountsMustBeContiguous) {
  int64_t buffer[4] = {};
  const MutableTensorView out(buffer, {2}, {16});
  EXPECT_TRUE(Fails(
      NonZeroInto(Context(), Bools({1, 0, 1}).view(), out, {Layout::kFlat}),
      kInvalid, {"{16}", "must be contiguous"}));
  EXPECT_TRUE(Fails(
      CountNonZeroAlongInto(Context(), Ints({2, 1}, {1, 1}).view(), {1}, out),
      kInvalid, {"must be contiguous"}));
}

TEST(Conversion, NarrowingRoundsToNearestWithTiesToEven) {
  const Array data =
      Floats({6}, {2049, 2051, 65519, 65520, 0x1p-25F, -0x1.8p-25F});
  GatherOptions options;
  options.result_type = DataType::GetType<Float16>();
  EXPECT_TRUE(Gives(Gather(Context(), data.view(),
                           Ints({0, 1, 2, 3, 4, 5}).view(), 0, options),
                    List<uint16_t>({0x6800, 0x6802, 0x7BFF, 0x7C00, 0, 0x8001},
                                   options.result_type)));
  const MLDataType bfloat16 = DataType::GetType<BFloat16>();
  EXPECT_TRUE(
      Gives(Scatter(Context(), Array(bfloat16, {2}).view(), Ints({0, 1}).view(),
                    Floats({2}, {257, 259}).view()),
            List<uint16_t>({0x4380, 0x4382}, bfloat16)));
}

TEST(Conversion, OtherTypesAndReductionsAreRefused) {
  const Array halves(DataType::GetType<Float16>(), {2}), picks = Ints({0, 1});
  GatherOptions options;
  options.result_type = DataType::GetType<BFloat16>();
  EXPECT_TRUE(Fails(Gather(Context(), halves.view(), picks.view(), 0, options),
                    kInvalid, {"cannot give a result of bfloat16"}));
  options.result_type = DataType::GetType<float>();
  options.mode = IndexMode::kFill;
  options.fill = TensorView(halves.type, halves.bytes.data(), {});
  EXPECT_TRUE(Fails(Gather(Context(), halves.view(), picks.view(), 0, options),
                    kInvalid, {"fill must be one float"}));
  EXPECT_TRUE(Fails(Scatter(Context(), halves.view(), picks.view(),
                            Floats({2}, {1, 2}).view(), 0, {Reduction::kAdd}),
                    kInvalid, {"only an assignment converts"}));
}

}  // namespace
}  // namespace pluck::testing
