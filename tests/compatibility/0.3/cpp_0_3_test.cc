// A program that follows the docs of release 0.3. It depends on the labels of
// single families, and not on the whole library.

#include <cstdint>
#include <vector>

#include "gtest/gtest.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/arg_max.h"
#include "pluck/kernels/bin_count.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/group_indices.h"
#include "pluck/kernels/options.h"
#include "pluck/kernels/scatter.h"
#include "pluck/kernels/top_k.h"
#include "pluck/kernels/unique.h"

namespace {

const pluck::Context kContext;
constexpr int64_t kIds[] = {1, -1};

std::vector<int64_t> ValuesOf(const pluck::Tensor& tensor) {
  const auto values = *tensor.As<int64_t>();
  return {values.begin(), values.end()};
}

TEST(Keys, AreGroupedAndCounted) {
  const int64_t keys[] = {2, -1, 0, 2};
  pluck::GroupOptions options;
  options.mode = pluck::ScatterMode::kError;
  options.padding_index = -1;
  const pluck::Groups groups =
      *pluck::GroupIndices(kContext, {keys, {4}}, 3, options);
  EXPECT_EQ(ValuesOf(groups.order), (std::vector<int64_t>{2, 0, 3}));
  EXPECT_EQ(ValuesOf(groups.offsets), (std::vector<int64_t>{0, 1, 1, 3}));
  EXPECT_EQ(
      ValuesOf(*pluck::BinCount(kContext, {keys, {4}}, std::nullopt, options)),
      (std::vector<int64_t>{1, 0, 2}));
  int32_t order[4], offsets[4];
  options.index_type = pluck::ElementType::kInt32;
  EXPECT_EQ(*pluck::GroupIndicesInto(kContext, {keys, {4}}, 3, {order, {4}},
                                     {offsets, {4}}, options),
            3);
  ASSERT_TRUE(
      pluck::BinCountInto(kContext, {keys, {4}}, 4, {order, {4}}, options)
          .ok());
  EXPECT_EQ(order[2], 2);
}

TEST(Keys, AreMadeUnique) {
  const int64_t ids[] = {5, 3, 5};
  pluck::UniqueOptions options;
  options.first_indices = options.inverse = options.counts = true;
  const pluck::UniqueResult found =
      *pluck::Unique(kContext, {ids, {3}}, options);
  EXPECT_EQ(ValuesOf(found.values), (std::vector<int64_t>{3, 5}));
  EXPECT_EQ(ValuesOf(found.first_indices), (std::vector<int64_t>{1, 0}));
  EXPECT_EQ(ValuesOf(found.inverse), (std::vector<int64_t>{1, 0, 1}));
  EXPECT_EQ(ValuesOf(found.counts), (std::vector<int64_t>{1, 2}));
  int64_t values[3], counts[3];
  pluck::UniqueOutputs out = {{values, {3}}};
  out.counts = pluck::MutableTensorView(counts, {3});
  options.sorted = false;
  EXPECT_EQ(*pluck::UniqueInto(kContext, {ids, {3}}, out, options), 2);
  EXPECT_EQ(counts[0], 2);
}

TEST(Scatter, TakesMeansWeightsAndPickedUpdates) {
  float totals[] = {7, 8};
  const float rows[] = {10, 20}, weights[] = {2, 3};
  const int64_t to[] = {0, 0}, from[] = {1, 0};
  pluck::ScatterOptions options;
  options.reduction = pluck::Reduction::kMean;
  options.include_self = false;
  ASSERT_TRUE(pluck::ScatterInPlace(kContext, {totals, {2}}, {to, {2}},
                                    {rows, {2}}, 0, options)
                  .ok());
  EXPECT_EQ(totals[0], 15);
  options.reduction = pluck::Reduction::kAdd;
  options.weights = pluck::TensorView(weights, {2});
  options.update_indices = pluck::TensorView(from, {2});
  ASSERT_TRUE(pluck::ScatterInPlace(kContext, {totals, {2}}, {to, {2}},
                                    {rows, {2}}, 0, options)
                  .ok());
  EXPECT_EQ(totals[0], 70);
}

TEST(PaddingIndex, IsFilledByGather) {
  const int32_t table[] = {10, 20, 30};
  int32_t rows[] = {7, 7};
  pluck::GatherOptions options;
  options.padding_index = -1;
  ASSERT_TRUE(pluck::GatherInto(kContext, {table, {3}}, {kIds, {2}}, 0,
                                {rows, {2}}, options)
                  .ok());
  EXPECT_EQ(std::vector<int32_t>(rows, rows + 2), (std::vector{20, 0}));
}

TEST(PaddingIndex, IsSkippedByScatter) {
  int32_t cache[] = {10, 20, 30};
  const int32_t rows[] = {1, 2};
  pluck::ScatterOptions options;
  options.padding_index = -1;
  ASSERT_TRUE(pluck::ScatterInto(kContext, {cache, {3}}, {kIds, {2}},
                                 {rows, {2}}, 0, {cache, {3}}, options)
                  .ok());
  EXPECT_EQ(std::vector<int32_t>(cache, cache + 3), (std::vector{10, 1, 30}));
}

TEST(Outputs, MayBeStridedAndConverted) {
  const pluck::Float16 halves[] = {{0x3C00}, {0x4000}};  // 1 and 2.
  float buffer[] = {7, 7, 7, 7};
  pluck::GatherOptions options;
  options.result_type = pluck::DataType::GetType<float>();
  const pluck::MutableTensorView column(buffer + 1, {2}, {8});
  ASSERT_TRUE(pluck::GatherInto(kContext, {halves, {2}}, {kIds, {2}}, 0, column,
                                options)
                  .ok());
  EXPECT_EQ(std::vector<float>(buffer, buffer + 4),
            (std::vector<float>{7, 2, 7, 2}));
  EXPECT_FALSE(column.is_contiguous() || column.view().OverlapsItself());
  EXPECT_EQ(column.byte_strides()[0], 8);
}

constexpr float kScores[] = {1, -9, 3, 3};

TEST(TopK, GivesValuesAndIndices) {
  const absl::StatusOr<pluck::TopKResult> top =
      pluck::TopK(kContext, {kScores, {4}}, 2);
  ASSERT_TRUE(top.ok());
  EXPECT_EQ(top->values.shape(), *pluck::InferTopKShape({4}, 2));
  EXPECT_EQ(*static_cast<const int64_t*>(top->indices.data()), 2);
  pluck::TopKOptions options;
  options.largest = options.sorted = false;
  options.by_magnitude = true;
  options.index_type = pluck::ElementType::kInt32;
  float values[2];
  int32_t indices[2];
  ASSERT_TRUE(pluck::TopKInto(kContext, {kScores, {4}}, 2, 0, {values, {2}},
                              {indices, {2}}, options)
                  .ok());
  EXPECT_EQ(std::vector<int32_t>(indices, indices + 2), (std::vector{0, 2}));
}

TEST(ArgMax, AndArgMinGiveAnIndex) {
  const pluck::TensorView x(kScores, {4});
  EXPECT_EQ(pluck::ArgMax(kContext, x)->shape(), *pluck::InferArgMaxShape({4}));
  EXPECT_EQ(pluck::ArgMin(kContext, x, 0)->shape(),
            *pluck::InferArgMinShape({4}, 0));
  pluck::ArgMaxOptions options;
  options.keep_dims = options.select_last = true;
  int64_t at[1];
  ASSERT_TRUE(pluck::ArgMaxInto(kContext, x, 0, {at, {1}}, options).ok());
  EXPECT_EQ(at[0], 3);
  ASSERT_TRUE(pluck::ArgMinInto(kContext, x, 0, {at, {1}}, options).ok());
  EXPECT_EQ(at[0], 1);
}

}  // namespace
