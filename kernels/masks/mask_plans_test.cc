// The plan of each kind of scan and of coordinates: this input, that plan. The
// tuning is the built-in one, which does not depend on the machine.

#include <string>

#include "gtest/gtest.h"
#include "pluck/kernels/masks/coordinate_plan.h"
#include "pluck/kernels/masks/scan_plan.h"

namespace pluck::internal {
namespace {

constexpr Tuning kTuning;
const uint8_t kBytes[1] = {};  // Views of these are only described, never read.
const float kFloats[1] = {};

TEST(ScanPlan, FollowsTheKindOfInput) {
  const std::string text;
  const Comparison above = {CompareOp::kGreater, 0.5};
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
       "scan by copies, 32-bit zero test, 1 task"},
      {{DataType::GetType<Int4x2>(), kBytes, {99}},
       nullptr,
       "scan in place, 4-bit zero test, 1 task"},
      {{DataType::GetType<Float8E4M3FNUZ>(), kBytes, {99}},
       &above,
       "scan in place, fnuz range test, 1 task"},
      {{&text, {9}}, nullptr, "scan of strings, 1 task"},
  };
  for (const auto& [x, comparison, plan] : cases) {
    const HitRule rule = *MakeHitRule("x", x.type(), comparison);
    EXPECT_EQ(
        ToString(PlanScan(StridedLayout(x), x.type(), rule, {kTuning, 2})),
        plan);
  }
}

TEST(CoordinatePlan, FollowsTheKindOfOutput) {
  const struct {
    TensorShape shape;
    NonZeroOptions options;
    CoordinateTraits traits;
    const char* plan;
  } cases[] = {
      {{64},
       {},
       {30, true, true},
       "positions, decode by compress, plain stores, 1 task"},
      {{8, 8},
       {Layout::kFlat},
       {30},
       "positions, decode by bits up to 4 and by table, plain stores, 1 task"},
      {{8, 8},
       {Layout::kCountByRank, ElementType::kInt32, 40},
       {30, true, true},
       "coordinates by hit, padded, decode by compress, plain stores, 1 task"},
      {{3, 20000},
       {},
       {9, true, true},
       "coordinates by dimension, cut at a long dimension, decode by compress, "
       "plain stores, 1 task"},
      {{4096, 4096},
       {},
       {9000000, true, true},
       "coordinates by dimension, decode by compress, streamed stores, 16 "
       "tasks"},
      {{4096, 4096},
       {},
       {9000000, /*out_is_aligned=*/false, true},
       "coordinates by dimension, decode by compress, plain stores, 16 tasks"},
  };
  for (const auto& [shape, options, traits, plan] : cases) {
    EXPECT_EQ(ToString(PlanCoordinates(shape, options, traits, {kTuning, 2})),
              plan);
  }
}

TEST(CoordinatePlan, UsesThreadsSoonerIfTheyAreAwake) {
  const auto tasks = [](bool awake) {
    return PlanCoordinates({1 << 20}, {}, {9000}, {kTuning, 2, awake}).tasks;
  };
  EXPECT_EQ(tasks(false), 1);
  EXPECT_GT(tasks(true), 1);
}

TEST(DecodePlan, NamesADecoderForEachDensity) {
  const DecodePlan plain = PlanDecoding(kTuning, false);
  EXPECT_EQ(plain.DecoderFor(110, 100), Decoder::kTwoBits);
  EXPECT_EQ(plain.DecoderFor(200, 100), Decoder::kFourBits);
  EXPECT_EQ(plain.DecoderFor(400, 100), Decoder::kSevenBits);
  EXPECT_EQ(plain.DecoderFor(3000, 100), Decoder::kTable);
  const DecodePlan compressing = PlanDecoding(kTuning, true);
  EXPECT_EQ(compressing.DecoderFor(110, 100), Decoder::kCompressHalf);
  EXPECT_EQ(compressing.DecoderFor(3000, 100), Decoder::kCompressAll);
}

}  // namespace

}  // namespace pluck::internal
