// GatherReduce and quantised tables: their rows of docs/semantics.md on every
// target and executor, and what they promise to hosts.

#include <atomic>
#include <cfenv>
#include <cmath>
#include <thread>

#include "pluck/kernels/gather_dequantize.h"
#include "pluck/kernels/gather_reduce.h"
#include "pluck/tests/support/expect.h"
#include "pluck/tests/support/hosts.h"
#include "pluck/tests/support/lookup_reference.h"
#include "pluck/tests/support/placed.h"

namespace pluck::testing {

namespace {

using E = ElementType;
using R = BagReduction;
constexpr auto kNone = std::nullopt;

Array Floats(const Dims& dims, const std::vector<float>& values) {
  return Array::Of(dims, values);
}
Array Bytes(const Dims& dims, const std::vector<uint8_t>& values) {
  return Array::Of(dims, values);
}

class Lookups : public ::testing::TestWithParam<size_t> {
 protected:
  auto Bags(const Array& data, const Array& indices, const Dims& offsets,
            const GatherReduceOptions& options = {}) const {
    return GatherReduce(c_, data.view(), indices.view(), Ints(offsets).view(),
                        options);
  }

  // Of the whole of a vector.
  auto Total(const Array& data, const GatherReduceOptions& options = {}) const {
    return GatherReduce(c_, data.view(), kNone, Ints({0, data.size()}).view(),
                        options);
  }

  auto FirstRow(const absl::StatusOr<QuantizedTable>& table,
                const GatherDequantizeOptions& options = {}) const {
    return GatherDequantize(c_, table.value(), Ints({}, {0}).view(), options);
  }

  const Context c_ = Eager(EveryContext()[GetParam()]);
  const Array d_ = Floats({2, 3}, {11, 12, 13, 21, 22, 23});
  const Array i_ = Ints({0, 1, 1});
  const Array codes_ = Bytes({1, 2}, {0x21, 0x43});
  const Array half_ = Floats({1, 1}, {0.5});
};

INSTANTIATE_TEST_SUITE_P(Contexts, Lookups,
                         ::testing::Range<size_t>(0, EveryContext().size()));

TEST_P(Lookups, BagsByOffsets) {
  for (const auto& [reduction, first] :
       {std::pair(R::kSum, std::array<float, 3>{32, 34, 36}),
        {R::kMean, {16, 17, 18}},
        {R::kMin, {11, 12, 13}},
        {R::kMax, {21, 22, 23}}}) {
    EXPECT_TRUE(Gives(
        Bags(d_, i_, {0, 2, 2, 3}, {reduction}),
        Floats({3, 3}, {first[0], first[1], first[2], 0, 0, 0, 21, 22, 23})));
  }
  EXPECT_TRUE(Gives(GatherReduce(c_, d_.view(), kNone, Ints({0, 0, 2}).view()),
                    Floats({2, 3}, {0, 0, 0, 32, 34, 36})));
}

TEST_P(Lookups, WeightsAndPadding) {
  const Array both = Ints({1, 2}, {0, -1}), weights = Floats({1, 2}, {2, 1});
  const auto reduce = [&](const Array& indices,
                          const GatherReduceOptions& options) {
    return GatherReduce(c_, d_.view(), indices.view(), kNone, options);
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

TEST_P(Lookups, Arithmetic) {
  const MLDataType half = TypeOf(E::kFloat16);
  const Array halves =
      List<uint16_t>({0x6800, 0x3C00, 0x3C00, 0x3C00, 0x3C00}, half);
  EXPECT_TRUE(Gives(Total(halves), List<uint16_t>({0x6802}, half)));
  EXPECT_TRUE(Gives(Total(halves, {R::kSum, kNone, kNone, d_.type}),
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

TEST_P(Lookups, TotalsOfInt32AreMadeInInt64) {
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

TEST_P(Lookups, BadBags) {
  EXPECT_TRUE(Fails(Bags(d_, i_, {1, 3}), kInvalid,
                    {"GatherReduce: offset 1 at position 0"}));
  EXPECT_TRUE(Fails(Bags(d_, i_, {0, 2, 1, 3}), kInvalid,
                    {"offset 1 at position 2", "below the 2"}));
  EXPECT_TRUE(Fails(Bags(d_, i_, {0, 4, 3}), kInvalid,
                    {"offset 4 at position 1", "3 indices"}));
  EXPECT_TRUE(Fails(Bags(d_, i_, {0, 2}), kInvalid,
                    {"offset 2 at position 1", "include_last_offset"}));
  EXPECT_TRUE(Fails(Bags(d_, i_, {}), kInvalid, {"offsets"}));
  EXPECT_TRUE(Fails(Bags(d_, Ints({1, 1}, {0}), {0, 1}), kInvalid, {"{1,1}"}));
  EXPECT_TRUE(Fails(GatherReduce(c_, d_.view(), kNone), kInvalid,
                    {"indices", "offsets"}));
  for (const auto padding : {std::optional<int64_t>(), {0}}) {
    EXPECT_TRUE(
        Fails(Bags(d_, Ints({0, 2, -3}), {0, 1, 3}, {R::kSum, kNone, padding}),
              kOutOfRange, {"index 2 at position [1]"}));
  }
}

TEST_P(Lookups, BadOptions) {
  const Array three = List<float>({1, 2, 3});
  EXPECT_TRUE(Fails(Total(i_, {R::kMean}), kInvalid, {"int64", "no mean"}));
  EXPECT_TRUE(Fails(Total(three, {R::kMax, three.view()}), kInvalid,
                    {"weights", "sum"}));
  EXPECT_TRUE(
      Fails(Total(three, {R::kSum, half_.view()}), kInvalid, {"{3}", "{1,1}"}));
  EXPECT_TRUE(Fails(Total(three, {R::kSum, i_.view()}), kInvalid,
                    {"weights", "int64"}));
  EXPECT_TRUE(
      Fails(Total(three, {R::kSum, kNone, 0}), kInvalid, {"no indices"}));
  EXPECT_TRUE(Fails(Total(i_, {R::kSum, kNone, kNone, three.type}), kInvalid,
                    {"result must be int64"}));
  EXPECT_TRUE(Fails(Total(List<int8_t>({1})), kInvalid, {"int8"}));
}

TEST_P(Lookups, BlocksOfCodes) {
  const auto table =
      QuantizedTable::FromBlocks(codes_.view(), half_.view(), 8, {4, 32});
  const Array row = List<float>({-3.5, -3, -2.5, -2});
  EXPECT_TRUE(Gives(FirstRow(table), row));
  EXPECT_TRUE(Gives(
      FirstRow(table, {TypeOf(E::kBFloat16)}),
      List<uint16_t>({0xC060, 0xC040, 0xC020, 0xC000}, TypeOf(E::kBFloat16))));
  EXPECT_TRUE(Gives(GatherReduce(c_, *table, Ints({0, 0}).view()),
                    List<float>({-7, -6, -5, -4})));
  EXPECT_TRUE(Gives(GatherDequantize(c_, *table, Ints({1, -1}).view(),
                                     {nullptr, IndexMode::kFill}),
                    Floats({2, 4}, {0, 0, 0, 0, -3.5, -3, -2.5, -2})));
  EXPECT_TRUE(Fails(GatherDequantize(c_, *table, i_.view()), kOutOfRange,
                    {"GatherDequantize: index 1 at position [1]"}));
  EXPECT_TRUE(Fails(FirstRow(table, {i_.type}), kInvalid, {"not int64"}));

  // A short last block, and zero points 1 and -1.
  const Array scales = Floats({1, 2}, {1, 10}), zeros = Bytes({1, 1}, {0xF1});
  EXPECT_TRUE(
      Gives(FirstRow(QuantizedTable::FromBlocks(codes_.view(), scales.view(),
                                                zeros.view(), {4, 2, true, 3})),
            List<float>({0, 1, 40})));
}

TEST_P(Lookups, FusedAndGgmlRows) {
  // The scale is 2, and the bias is 1.
  const Array fused = Bytes({1, 5}, {0x21, 0, 0x40, 0, 0x3C});
  EXPECT_TRUE(Gives(FirstRow(QuantizedTable::FromFusedRows(fused.view(), 4)),
                    List<float>({3, 5})));
  EXPECT_TRUE(Gives(FirstRow(QuantizedTable::FromFusedRows(fused.view(), 2)),
                    List<float>({3, 1, 5, 1})));
  std::vector<uint8_t> block(18, 0x88);
  block[0] = 0;
  block[1] = 0x40;
  block[2] = 0x79;
  std::vector<float> row(32);
  row[0] = 2;
  row[16] = -2;
  EXPECT_TRUE(Gives(FirstRow(QuantizedTable::FromGgml(
                        Bytes({1, 18}, block).view(), GgmlType::kQ4_0)),
                    List(row)));
}

TEST(Tables, PlanesThatDoNotFit) {
  const Array codes(TypeOf(E::kUInt8), {5, 20}),
      scales(TypeOf(E::kFloat), {5, 2});
  const auto make = [&](const BlockFormat& format, const ZeroPoint& zero = 0) {
    return QuantizedTable::FromBlocks(codes.view(), scales.view(), zero,
                                      format);
  };
  EXPECT_EQ(make({4, 32})->shape(), TensorShape({5, 40}));
  EXPECT_TRUE(Fails(
      make({4, 16}), kInvalid,
      {"QuantizedTable: ", "40 elements in blocks of 16", "{5,3}", "{5,2}"}));
  EXPECT_TRUE(Fails(make({4, 32, false, 41}), kInvalid, {"{5,21}", "{5,20}"}));
  EXPECT_TRUE(Fails(make({4, 32}, codes.view()), kInvalid,
                    {"zero points", "{5,1}", "{5,20}"}));
  EXPECT_TRUE(Fails(make({4, 32}, 16), kInvalid, {"16 is outside [0, 15]"}));
  EXPECT_TRUE(
      Fails(make({4, 32, true}, 8), kInvalid, {"8 is outside [-8, 7]"}));
  EXPECT_TRUE(Fails(make({3, 32}), kInvalid, {"bits", "3"}));
  EXPECT_TRUE(Fails(make({4, 0}), kInvalid, {"block_size", "0"}));
  EXPECT_TRUE(Fails(make({4, 32, false, INT64_MAX}), kInvalid, {"2^56"}));
  EXPECT_TRUE(Fails(QuantizedTable::FromGgml(codes.view(), GgmlType::kQ8_0),
                    kInvalid, {"20 bytes", "34"}));
  EXPECT_TRUE(Fails(QuantizedTable::FromFusedRows(scales.view(), 8), kInvalid,
                    {"uint8", "{5,2}"}));
  EXPECT_TRUE(
      Fails(QuantizedTable::FromFusedRows({codes.bytes.data(), {5, 7}}, 8),
            kInvalid, {"7 bytes"}));
  EXPECT_TRUE(Fails(
      QuantizedTable::FromFusedRows({codes.bytes.data(), {5, 10}, {20, 2}}, 8),
      kInvalid, {"contiguous"}));
}

TEST(LookupHosts, AnOutputMayNotOverlapAnyInput) {
  std::vector<float> floats(4, 1);
  const MutableTensorView out(floats.data(), {1, 4});
  const Array codes = Bytes({1, 2}, {1, 2}), zero = Ints(Dims{0}),
              line = Ints({1, 1}, {0}), data(out.type(), {1, 4});
  const TensorView last(&floats[3], {1, 1});
  const QuantizedTable table =
      *QuantizedTable::FromBlocks(codes.view(), last, 0, {4, 4});
  EXPECT_TRUE(Fails(GatherDequantizeInto({}, table, zero.view(), out), kInvalid,
                    {"overlap"}));
  EXPECT_TRUE(Fails(GatherReduceInto({}, table, line.view(), kNone, out),
                    kInvalid, {"overlap"}));
  EXPECT_TRUE(Fails(GatherReduceInto({}, data.view(), line.view(), kNone, out,
                                     {R::kSum, last}),
                    kInvalid, {"overlap"}));
}

TEST(LookupHosts, TheFloatModeNeitherMattersNorChanges) {
  // Half are inexact in any sum, and half are denormal.
  std::vector<float> values(40 * 64);
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = (i % 2 == 0 ? 1 : 1e-40F) * (1 + static_cast<float>(i) / 3001);
  const Array data = Floats({40, 64}, values), offsets = Ints({0, 7, 40});
  const Array expected = *reference::GatherReduce(
      data, {kNone, offsets, kNone, R::kMean}, data.type);
  const FlushToZero flush;
  std::fesetround(FE_UPWARD);
  const std::vector<bool> before = FloatBehaviour();
  for (const Context& c : EveryContext()) {
    EXPECT_TRUE(Gives(
        GatherReduce(Eager(c), data.view(), kNone, offsets.view(), {R::kMean}),
        expected));
    EXPECT_EQ(FloatBehaviour(), before);
  }
  std::fesetround(FE_TONEAREST);
}

TEST(LookupHosts, InputsChangeDuringACall) {
#ifdef __SANITIZE_THREAD__
  GTEST_SKIP() << "This is a data race on purpose.";
#endif
  constexpr int64_t kSize = 3000;
  Dims starts(kSize + 1);
  for (int64_t i = 0; i <= kSize; ++i) starts[i] = i;
  const Placed data(Array(TypeOf(E::kFloat), {kSize, 5})),
      out(Array(TypeOf(E::kFloat), {kSize, 5}));
  const Placed offsets(Ints(starts)), indices(Ints(Dims(kSize, 1)));
  std::atomic<bool> done = false;
  std::thread meddler([&] {
    auto* const at =
        static_cast<volatile int64_t*>(indices.mutable_view().data());
    auto* const from =
        static_cast<volatile int64_t*>(offsets.mutable_view().data());
    for (int64_t i = 0; !done; i = (i + 7919) % kSize) {
      for (const int64_t value :
           {int64_t{1} << 40, -kSize - 1, kSize, int64_t{0}, i, i, i, i})
        at[i] = from[i] = value;
    }
  });
  for (const Context& context : EveryContext()) {
    for (int i = 0; i < 40; ++i) {
      const absl::Status status = GatherReduceInto(
          i % 2 == 0 ? context : Eager(context), data.view(), indices.view(),
          offsets.view(), out.mutable_view(),
          {R::kSum, kNone, i % 4 < 2 ? std::optional<int64_t>(0) : kNone});
      EXPECT_TRUE(status.ok() || absl::IsOutOfRange(status) ||
                  absl::IsInvalidArgument(status))
          << status;
    }
  }
  done = true;
  meddler.join();
  EXPECT_TRUE(out.SurroundingsIntact());
}

}  // namespace

}  // namespace pluck::testing
