#include "pluck/kernels/internal/ranks/rank_plan.h"

#include <string>

#include "gtest/gtest.h"

namespace pluck::internal {
namespace {

// For float32 with 8 lanes, on two threads. The elements are never read.
std::string PlanOf(const TensorShape& shape, size_t axis, int64_t k) {
  static constexpr float kFloats[1] = {};
  const Ranking ranking({kFloats, shape}, axis, k, KeyRule(),
                        /*best_first=*/true);
  return ToString(PlanRanks(ranking, 8, {Tuning(), 2}));
}

TEST(RankPlans, ALongRowIsSplitOnlyIfItIsLargeAndKIsSmall) {
  EXPECT_EQ(PlanOf({50000}, 0, 50), "candidates, bar from maxima, 1 task");
  EXPECT_EQ(PlanOf({1 << 24}, 0, 50),
            "candidates, bar from maxima, segments of rows, 2 tasks");
  EXPECT_EQ(PlanOf({1 << 24}, 0, 1 << 23), "candidates, 1 task");
  EXPECT_EQ(PlanOf({1 << 24}, 0, 1), "best of rows, segments of rows, 2 tasks");
}

TEST(RankPlans, ShortOrInterleavedRowsShareVectors) {
  EXPECT_EQ(PlanOf({100, 16}, 1, 2), "across rows, staged rows, 1 task");
  EXPECT_EQ(PlanOf({19, 500}, 0, 1), "across rows, 1 task");
  EXPECT_EQ(PlanOf({400, 16}, 0, 50),
            "candidates, staged rows, bar from maxima, 1 task");
}

}  // namespace
}  // namespace pluck::internal
