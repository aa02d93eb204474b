// The rules of GatherDequantize and quantised tables in docs/semantics.md, on
// every target and executor.

#include "pluck/kernels/gather_dequantize.h"

#include "pluck/kernels/gather_reduce.h"
#include "pluck/tests/support/fixture.h"

namespace pluck::testing {
namespace {

using E = ElementType;

class GatherDequantizeTest : public OperatorTest {
 protected:
  auto FirstRow(const absl::StatusOr<QuantizedTable>& table,
                const GatherDequantizeOptions& options = {}) const {
    return GatherDequantize(c_, table.value(), Ints({}, {0}).view(), options);
  }

  const Array i_ = Ints({0, 1, 1});
  const Array codes_ = Bytes({1, 2}, {0x21, 0x43});
  const Array half_ = Floats({1, 1}, {0.5});
};

PLUCK_TEST_ON_EVERY_CONTEXT(GatherDequantizeTest);

TEST_P(GatherDequantizeTest, BlocksOfCodes) {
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

TEST_P(GatherDequantizeTest, FusedAndGgmlRows) {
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

TEST(QuantizedTableTest, PlanesThatDoNotFit) {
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

}  // namespace
}  // namespace pluck::testing
