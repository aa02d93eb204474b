// The plan of each kind of scatter: this input, that plan. The tuning is the
// built-in one, and the inputs are far from its thresholds.

#include "pluck/kernels/internal/scatter/scatter_plan.h"

#include <initializer_list>
#include <string>

#include "gtest/gtest.h"

namespace pluck::internal {
namespace {

// Views of these are only described, never read.
const float kFloats[1] = {};
const int64_t kIndices[1] = {};
const std::string kText;

constexpr int64_t kMany = 1 << 24;

::testing::AssertionResult Has(const std::string& plan,
                               std::initializer_list<const char*> parts) {
  bool has = true;
  for (const char* part : parts) has &= plan.find(part) != std::string::npos;
  return ::testing::AssertionResult(has) << plan;
}

class ScatterPlans : public ::testing::Test {
 protected:
  std::string Plan(const Addressing& rows, const TensorView& updates) const {
    return ToString(
        PlanScatter(rows, RowLayout(updates, updates.shape(), rows.row.size()),
                    *ArithmeticOf(updates.type(), reduction_), traits_,
                    {tuning_, threads_}));
  }

  std::string Scatter(const TensorShape& data, const TensorView& updates,
                      size_t axis = 0) const {
    const TensorView out(updates.type(), updates.data(), data);
    const TensorView indices(kIndices, {updates.shape()[axis]});
    return Plan(DescribeScatter(out, indices, axis).rows, updates);
  }

  std::string Masked(int64_t hits) {
    reduction_ = Reduction::kNone;
    traits_.mask_size = kMany;
    return Plan(DescribeCompress({kFloats, {kMany}}, 0, 1, hits).rows,
                {kFloats, {hits}});
  }

  Tuning tuning_;
  int64_t threads_ = 2;
  Reduction reduction_ = Reduction::kAdd;
  ScatterTraits traits_ = {/*drops=*/false, /*may_partition=*/true};
};

TEST_F(ScatterPlans, LittleWorkIsOneTask) {
  EXPECT_TRUE(Has(Scatter({kMany}, {kFloats, {10}}),
                  {"own ranges", "one element", " 1 task"}));
}

TEST_F(ScatterPlans, TasksOwnSlabsIfThereAreMany) {
  EXPECT_TRUE(Has(Scatter({4096, 4096}, {kFloats, {4096, 4096}}, 1),
                  {"own ranges", " tasks"}));
}

TEST_F(ScatterPlans, TasksOwnColumnsOfAFewLongRows) {
  EXPECT_TRUE(Has(Scatter({4, 65536}, {kFloats, {256, 65536}}),
                  {"own columns", "contiguous updates", "whole vectors"}));
}

TEST_F(ScatterPlans, TheUpdatesOfOneLargeTableAreSorted) {
  const TensorView updates(kFloats, {kMany});
  EXPECT_TRUE(Has(Scatter({kMany}, updates), {"own ranges", " 1 task"}));
  EXPECT_TRUE(Has(Scatter({kMany, 256}, {kFloats, {4096, 256}}),
                  {"partition", " 2 tasks"}));
  threads_ = 16;
  EXPECT_TRUE(Has(Scatter({kMany}, updates), {"partition", " 16 tasks"}));
  traits_.may_partition = false;
  EXPECT_TRUE(Has(Scatter({kMany}, updates), {"own ranges", " 1 task"}));
}

TEST_F(ScatterPlans, ASmallTableIsSharedOnlyByManyThreads) {
  const TensorView updates(kFloats, {kMany});
  EXPECT_TRUE(Has(Scatter({1000}, updates), {"own ranges", " 1 task"}));
  threads_ = 16;
  EXPECT_TRUE(Has(Scatter({1000}, updates), {"partition", " 16 tasks"}));
  EXPECT_TRUE(Has(Scatter({10}, updates), {"own ranges", " 1 task"}));
}

TEST_F(ScatterPlans, ManyRowsOnOneTaskAreUpdatedDirectly) {
  traits_.direct_run = kMany;
  EXPECT_TRUE(Has(Scatter({4096}, {kFloats, {kMany}}), {"direct", " 1 task"}));
  EXPECT_TRUE(Has(Scatter({4096}, {kFloats, {100}}), {"blocks"}));
  EXPECT_TRUE(Has(Scatter({4096, 3}, {kFloats, {kMany, 3}}), {"direct"}));
  reduction_ = Reduction::kMax;
  EXPECT_TRUE(Has(Scatter({4096}, {kFloats, {kMany}}), {"direct"}));
  EXPECT_TRUE(Has(Scatter({4096, 3}, {kFloats, {kMany, 3}}), {"blocks"}));
}

TEST_F(ScatterPlans, StridedUpdates) {
  EXPECT_TRUE(
      Has(Scatter({100, 256}, TensorView(kFloats, {1000, 256}, {4, 4000})),
          {"updates by pieces"}));
  EXPECT_TRUE(
      Has(Scatter({100, 256}, TensorView(kFloats, {1000, 256}, {2048, 8})),
          {"staged updates"}));
}

TEST_F(ScatterPlans, Assignments) {
  reduction_ = Reduction::kNone;
  EXPECT_TRUE(Has(Scatter({4, 1 << 20}, {kFloats, {2, 1 << 20}}),
                  {"update by memcpy"}));
  EXPECT_TRUE(Has(Scatter({100}, {&kText, {100}}), {"updates one by one"}));
  // Tasks must share no byte.
  const TensorView packed(DataType::GetType<Int4x2>(), kFloats, {kMany});
  EXPECT_TRUE(Has(Scatter({kMany}, packed), {"updates one by one", " 1 task"}));
}

TEST_F(ScatterPlans, OnlyADenseMaskIsExpanded) {
  EXPECT_TRUE(Has(Masked(kMany / 10 * 9), {"expand"}));
  EXPECT_TRUE(Has(Masked(100), {"own ranges"}));
}

}  // namespace
}  // namespace pluck::internal
