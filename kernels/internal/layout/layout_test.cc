// Layouts, patterns, readers and addressing, on small cases worked out by hand
// and against StridedLayout::Offset.

#include <numeric>
#include <random>
#include <vector>

#include "gtest/gtest.h"
#include "pluck/base/precondition.h"
#include "pluck/dispatch/access.h"
#include "pluck/kernels/internal/layout/addressing.h"
#include "pluck/kernels/internal/layout/offset_pattern.h"
#include "pluck/kernels/internal/layout/row_copier.h"
#include "pluck/kernels/internal/layout/strided_reader.h"
#include "pluck/tests/support/seed.h"

namespace pluck::internal {
namespace {

using Numbers = std::vector<int64_t>;

const float kFloats[1] = {};  // Views of it are only described, never read.
const int64_t kIndices[1] = {};

// Size, stride, size, stride...
Numbers DimsOf(const StridedLayout& layout) {
  Numbers numbers;
  for (size_t i = 0; i < layout.rank(); ++i) {
    numbers.insert(numbers.end(), {layout.dim(i).size, layout.dim(i).stride});
  }
  return numbers;
}

Numbers DimsOf(const TensorView& view) { return DimsOf(StridedLayout(view)); }

// Up to 4 dimensions, whose offsets are multiples of `width` within 2^16 times
// it.
StridedLayout RandomLayout(std::mt19937& random, int64_t width) {
  StridedLayout layout;
  for (size_t rank = 1 + random() % 4; rank != 0; --rank) {
    const int64_t strides[] = {1, 1, 0, -1, 2, 7, -50, 300};
    layout.Push(
        1 + static_cast<int64_t>(random() % (layout.size() < 50 ? 40 : 4)),
        strides[random() % 8] * width);
  }
  return layout;
}

TEST(StridedLayout, MergesDimensionsThatStepAsOne) {
  EXPECT_EQ(DimsOf({kFloats, {2, 1, 3, 4}}), Numbers({24, 4}));
  EXPECT_EQ(DimsOf({kFloats, {2, 3, 4}, {96, 32, 4}}), Numbers({6, 32, 4, 4}));
  EXPECT_EQ(DimsOf({kFloats, {2, 3}, {0, 0}}), Numbers({6, 0}));
  EXPECT_EQ(DimsOf({kFloats, {}}), Numbers({1, 0}));
  EXPECT_EQ(StridedLayout({kFloats, {2, 3}, {4, -8}}).Offset(5), 4 - 16);
}

TEST(StridedLayout, InMemoryOrderUndoesATranspositionAndDropsABroadcast) {
  EXPECT_EQ(
      DimsOf(StridedLayout::InMemoryOrder({kFloats, {3, 9, 2}, {4, 0, 12}})),
      Numbers({6, 4}));
}

TEST(StridedLayoutDeathTest, PreconditionsAreCheckedInDebugAndSanitizerBuilds) {
  if (!PLUCK_CHECKS_PRECONDITIONS) GTEST_SKIP() << "This build checks none.";
  EXPECT_DEATH(StridedLayout().Offset(1), "broken precondition");
}

TEST(OffsetPattern, IsTheExampleInItsHeader) {
  const StridedLayout layout({kFloats, {1000, 3}, {40, 4}});
  const OffsetPattern pattern(layout, 6);
  EXPECT_EQ(Numbers(pattern.offsets(), pattern.offsets() + pattern.size()),
            Numbers({0, 4, 8, 40, 44, 48}));
  EXPECT_EQ(pattern.advance(), 80);
}

TEST(OffsetPattern, GivesTheLayoutsOffsetsForAnyRange) {
  std::mt19937 random(testing::Seed());
  for (int i = 0; i < 300; ++i) {
    const StridedLayout layout = RandomLayout(random, 1);
    const OffsetPattern pattern(
        layout, 1 + static_cast<int64_t>(random() % OffsetPattern::kCapacity));
    const auto first = static_cast<int64_t>(random() % layout.size());
    Numbers expected(1 + random() % (layout.size() - first)), got;
    for (size_t j = 0; j < expected.size(); ++j) {
      expected[j] = layout.Offset(first + static_cast<int64_t>(j));
    }
    pattern.ForEachRun(
        first, static_cast<int64_t>(expected.size()),
        [&](int64_t base, int64_t start, int64_t done, int64_t length) {
          EXPECT_EQ(done, static_cast<int64_t>(got.size()));
          for (int64_t j = start; j < start + length; ++j) {
            got.push_back(base + pattern.offsets()[j]);
          }
        });
    ASSERT_EQ(got, expected);
  }
}

TEST(StridedReader, ReadsAnyRangeOnEveryTarget) {
  std::mt19937 random(testing::Seed());
  std::vector<uint8_t> memory(2 << 20);
  for (uint8_t& byte : memory) byte = random();
  const uint8_t* const middle = memory.data() + memory.size() / 2;
  for (int i = 0; i < 300; ++i) {
    const int64_t width = Numbers{1, 2, 4, 8, 3, 16}[random() % 6];
    const StridedLayout layout = RandomLayout(random, width);
    const auto first = static_cast<int64_t>(random() % layout.size()) / 2;
    const auto count = layout.size() - first - first / 2;
    std::vector<uint8_t> expected;
    for (int64_t j = first; j < first + count; ++j) {
      const uint8_t* const element = middle + layout.Offset(j);
      expected.insert(expected.end(), element, element + width);
    }
    for (const Target target : Target::Supported()) {
      std::vector<uint8_t> got(expected.size());
      StridedReader(Access::Bit(target), PlanRead(layout, width, {}), layout,
                    width)
          .Read(middle, first, count, got.data());
      ASSERT_EQ(got, expected) << target.name() << ", case " << i;
    }
  }
}

TEST(ChooseRowLoop, FollowsTheSize) {
  const auto loop = [](int64_t bytes, StoreMode stores = StoreMode::kPlain) {
    return ChooseRowLoop({}, bytes, stores);
  };
  EXPECT_EQ(loop(3), RowLoop::k3);
  EXPECT_EQ(loop(16), RowLoop::k16);
  EXPECT_EQ(loop(96), RowLoop::k65To96);
  EXPECT_EQ(loop(128), RowLoop::k97To128);
  EXPECT_EQ(loop(129), RowLoop::kWide);
  EXPECT_EQ(loop(1 << 20), RowLoop::kMemcpy);
  EXPECT_EQ(loop(1 << 20, StoreMode::kStreamed), RowLoop::kWide);
}

TEST(Addressing, OfGatherHasSlabsPicksAndRows) {
  const auto [rows, indices] =
      DescribeGather({kFloats, {2, 4, 3}}, {kIndices, {5}}, 1, 0);
  EXPECT_EQ(DimsOf(rows.slabs), Numbers({2, 48}));
  EXPECT_EQ(DimsOf(rows.row), Numbers({3, 4}));
  EXPECT_EQ(Numbers({rows.picks, rows.table_bytes}), Numbers({5, 48}));
  EXPECT_TRUE(indices.bases.IsLine(0));
}

TEST(Addressing, OfBatchesReadsTheirIndicesAgain) {
  const auto [rows, indices] =
      DescribeGather({kFloats, {2, 3, 4}}, {kIndices, {2, 5}}, 2, 1);
  EXPECT_EQ(rows.picks, 30);
  EXPECT_EQ(DimsOf(indices.values), Numbers({2, 40, 3, 0, 5, 8}));
  EXPECT_EQ(DimsOf(indices.bases), Numbers({6, 16, 5, 0}));
  EXPECT_EQ(indices.PositionInIndices(27), 7);
}

TEST(Addressing, OfABroadcastIndexPicksRows) {
  const auto [rows, indices] = DescribeGatherElements(
      {kFloats, {2, 9, 4}}, {kIndices, {2, 3, 4}, {24, 8, 0}}, 1);
  EXPECT_EQ(Numbers({rows.picks, rows.row.size()}), Numbers({6, 4}));
  EXPECT_EQ(indices.PositionInIndices(5), 20);
}

}  // namespace

}  // namespace pluck::internal
