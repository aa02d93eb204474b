// The plan of each kind of scan and of coordinates: this input, that plan. The
// tuning is the built-in one, which does not depend on the machine.

#include <string>

#include "gtest/gtest.h"
#include "pluck/kernels/internal/masks/coordinate_plan.h"
#include "pluck/kernels/internal/masks/scan_plan.h"

namespace pluck::internal {
namespace {

constexpr Tuning kTuning;
const uint8_t kBytes[1] = {};  // Views of these are only described, never read.
const float kFloats[1] = {};

HitRule RuleFor(const TensorView& x, const Comparison* comparison) {
  HitRule rule;
  EXPECT_TRUE(SetHitRule("x", x.type(), comparison, rule).ok());
  return rule;
}

TEST(ScanPlan, FollowsTheKindOfInput) {
  const std::string text;
  const Comparison above = {CompareOp::kGreater, 0.5};
  const Comparison below = {CompareOp::kLess, 0.5};
  const struct {
    TensorView x;
    const Comparison* comparison;
    const char* plan;
  } cases[] = {
      {{kBytes, {64}}, nullptr, "scan in place, 8-bit zero test, 1 task"},
      {{kFloats, {1024, 1024}},
       &above,
       "scan in place, 32-bit range test, prefetch 4096 bytes, 16 tasks"},
      {{kFloats, {100, 30}, {160, 4}},
       nullptr,
       "scan by copies of rows of 97 to 128 bytes, 32-bit mask test, 1 task"},
      {{DataType::GetType<Int4x2>(), kBytes, {99}},
       nullptr,
       "scan in place, 4-bit mask test, 1 task"},
      {{DataType::GetType<Float8E4M3FNUZ>(), kBytes, {99}},
       &below,
       "scan in place, fnuz range test, 1 task"},
      {{kFloats, {99}},
       &below,
       "scan in place, 32-bit signed range test, 1 task"},
      {{&text, {9}}, nullptr, "scan of strings, 1 task"},
  };
  for (const auto& [x, comparison, plan] : cases) {
    const HitRule rule = RuleFor(x, comparison);
    EXPECT_EQ(
        ToString(PlanScan(StridedLayout(x), x.type(), rule, {kTuning, 2})),
        plan);
  }
}

TEST(ScanPlan, CountsLongLinesWhereTheyLie) {
  const TensorView x(kBytes, {10, 5000}, {6000, 1});
  EXPECT_EQ(ToString(PlanScan(StridedLayout(x), x.type(), RuleFor(x, nullptr),
                              {kTuning, 2}, /*only_counts=*/true)),
            "count by lines, 8-bit zero test, 1 task");
}

TEST(ScanPlan, TransposesBitsIfTheyFillEnoughOfATile) {
  const auto dim = [](const TensorView& x) {
    return ChooseTransposedDim(StridedLayout::PositionsInMemory(x), kTuning);
  };
  EXPECT_EQ(dim({kFloats, {5, 100, 30}, {12000, 4, 400}}), 1);
  EXPECT_EQ(dim({kFloats, {3, 9000}, {4, 12}}), std::nullopt);
  EXPECT_EQ(dim({kFloats, {100, 100}, {800, 4}}), std::nullopt);
}

TEST(CoordinatePlan, FollowsTheKindOfOutput) {
  constexpr Compression kBytesAtOnce = Compression::kBytes;
  const struct {
    TensorShape shape;
    NonZeroOptions options;
    int64_t hits;
    Compression compression;
    const char* plan;
  } cases[] = {
      {{64}, {}, 30, kBytesAtOnce, "few positions, plain stores, 1 task"},
      {{640},
       {},
       300,
       kBytesAtOnce,
       "positions, decode by compress, plain stores, 1 task"},
      {{80, 8},
       {Layout::kFlat},
       300,
       Compression::kNone,
       "positions, decode by bits up to 4 and by table, plain stores, 1 task"},
      {{640},
       {},
       300,
       Compression::kLanes,
       "positions, decode by bits up to 4 and by compress, plain stores, 1 "
       "task"},
      {{8, 8},
       {Layout::kCountByRank, ElementType::kInt32, 40},
       30,
       kBytesAtOnce,
       "coordinates by hit, padded, decode by compress, plain stores, 1 task"},
      {{3, 20000},
       {},
       9,
       kBytesAtOnce,
       "coordinates by dimension, cut at a long dimension, decode by compress, "
       "plain stores, 1 task"},
      {{4096, 4096},
       {},
       9000000,
       kBytesAtOnce,
       "coordinates by dimension, decode by compress, streamed stores, 16 "
       "tasks"},
  };
  for (const auto& [shape, options, hits, compression, plan] : cases) {
    EXPECT_EQ(ToString(PlanCoordinates(shape, options,
                                       {shape.Size(), hits, true, compression},
                                       {kTuning, 2})),
              plan);
  }
}

TEST(CoordinatePlan, StreamsOnlyToAnAlignedOutput) {
  EXPECT_EQ(PlanCoordinates({1 << 24}, {},
                            {1 << 24, 9000000, /*out_is_aligned=*/false},
                            {kTuning, 2})
                .stores,
            StoreMode::kPlain);
}

TEST(CoordinatePlan, UsesThreadsSoonerIfTheyAreAwake) {
  const auto tasks = [](bool awake) {
    Resources resources = {kTuning, 2};
    resources.awake = awake;
    return PlanCoordinates({1 << 20}, {}, {1 << 20, 9000}, resources).tasks;
  };
  EXPECT_EQ(tasks(false), 1);
  EXPECT_GT(tasks(true), 1);
}

TEST(DecodePlan, NamesADecoderForEachDensity) {
  const DecodePlan plain = PlanDecoding(kTuning, Compression::kNone);
  EXPECT_EQ(plain.DecoderFor(110, 100), Decoder::kTwoBits);
  EXPECT_EQ(plain.DecoderFor(200, 100), Decoder::kFourBits);
  EXPECT_EQ(plain.DecoderFor(400, 100), Decoder::kSevenBits);
  EXPECT_EQ(plain.DecoderFor(3000, 100), Decoder::kTable);
  const DecodePlan lanes = PlanDecoding(kTuning, Compression::kLanes);
  EXPECT_EQ(lanes.DecoderFor(110, 100), Decoder::kTwoBits);
  EXPECT_EQ(lanes.DecoderFor(3000, 100), Decoder::kCompressLanes);
  const DecodePlan bytes = PlanDecoding(kTuning, Compression::kBytes);
  EXPECT_EQ(bytes.DecoderFor(110, 100), Decoder::kCompressHalf);
  EXPECT_EQ(bytes.DecoderFor(3000, 100), Decoder::kCompressAll);
}

}  // namespace

}  // namespace pluck::internal
