#include "pluck/kernels/internal/bags/bag_plan.h"

#include <utility>

#include "gtest/gtest.h"
#include "pluck/kernels/internal/bags/bag_bounds.h"

namespace pluck::internal {

namespace {

const float kFloats[1] = {};

std::string Plan(const Table& table, const BagTraits& traits) {
  return ToString(PlanBags(table, traits, {Tuning(), /*threads=*/2}));
}

TEST(BagPlans, TasksOwnBagsOrColumnsOfAFew) {
  const Table small({kFloats, {100, 64}}), large({kFloats, {100000, 1024}});
  EXPECT_EQ(Plan(small, {4, 40}), "bags of plain rows, 1 task");
  EXPECT_EQ(Plan(large, {1000, 40000}),
            "bags of plain rows, prefetch 32 rows, 6 of them whole, 16 tasks");
  EXPECT_EQ(Plan(large, {1, 40000}),
            "bags of plain rows, prefetch 32 rows, 6 of them whole, shared "
            "columns, 2 tasks");
}

TEST(BagPlans, TheNearStepOfAPrefetchNeverPassesTheFarOne) {
  Tuning tuning;
  tuning.bag_near_bytes = 3072;
  const auto plan = [&](int64_t rows, int64_t columns) {
    return ToString(PlanBags(Table({kFloats, {rows, columns}}), {4, 40},
                             {tuning, /*threads=*/1}));
  };
  EXPECT_EQ(plan(100000, 128),
            "bags of plain rows, prefetch 32 rows, 6 of them whole, 1 task");
  EXPECT_EQ(plan(100000, 4), "bags of plain rows, prefetch 64 rows, 1 task");
  EXPECT_EQ(plan(100, 128), "bags of plain rows, 1 task");
  QuantizedRows codes = {100000, 1024, 1024};
  codes.packing = Packing::k8Bits;
  const BagPlan one_step = PlanBags(Table(codes), {4, 40}, {tuning, 1});
  EXPECT_NE(one_step.near_rows, 0);
  EXPECT_EQ(one_step.near_rows, one_step.order.prefetch_rows);
  // A strip of these has 128 bytes.
  codes.is_fused = true;
  EXPECT_EQ(PlanBags(Table(codes), {4, 40}, {tuning, 1}).near_rows, 24);
}

TEST(BagPlans, OnlyContiguousAndFusedRowsAreReadWhereTheyLie) {
  EXPECT_EQ(Plan(Table(TensorView(kFloats, {100, 64}, {4, 400})), {4, 40}),
            "bags of staged rows, 1 task");
  QuantizedRows rows = {100, 64, 64};
  EXPECT_EQ(Plan(Table(rows), {4, 40}), "bags of dequantised rows, 1 task");
  rows.is_fused = true;
  EXPECT_EQ(Plan(Table(rows), {4, 40}), "bags of fused rows, 1 task");
  EXPECT_EQ(Plan(Table(rows), {4, 40, BagCombine::kMax, true}),
            "bags of dequantised rows, skips padding, 1 task");
}

TEST(BagPlans, ARowGetsTheFewestStripsAndThenTheNarrowest) {
  StripLoops strips = {};
  for (const int64_t columns : {1, 4, 16, 32, 40, 48, 64})
    strips.loops[strips.count++].columns = columns;
  const std::pair<int64_t, int64_t> kStripForRow[] = {
      {1, 1},   {3, 4},   {33, 40},  {64, 64},
      {65, 40}, {96, 48}, {129, 48}, {999, 64}};
  for (const auto& [row, strip] : kStripForRow)
    EXPECT_EQ(strips.For(row).columns, strip) << row;
}

TEST(BagBounds, PartsAreBalancedByLength) {
  const int64_t offsets[] = {0, 100, 125, 150, 175, 200};
  EXPECT_EQ(BagBounds({offsets, {6}}, 200).FirstBagOf(1, 2), 1);
  EXPECT_EQ(BagBounds(4, 1000).FirstBagOf(1, 2), 2);
}

}  // namespace

}  // namespace pluck::internal
