// A program that uses the C++ names of 0.2. Later releases must pass it
// unedited.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "gtest/gtest.h"
#include "pluck/dispatch/allocator.h"
#include "pluck/eval/operations.h"
#include "pluck/kernels/boolean_mask.h"
#include "pluck/kernels/compress.h"
#include "pluck/kernels/count_along.h"
#include "pluck/kernels/gather_dequantize.h"
#include "pluck/kernels/gather_reduce.h"
#include "pluck/kernels/masked_scatter.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/kernels/options.h"
#include "pluck/kernels/quantized_table.h"
#include "pluck/kernels/scans.h"
#include "pluck/kernels/scatter.h"
#include "pluck/kernels/scatter_elements.h"
#include "pluck/kernels/scatter_nd.h"
#include "pluck/kernels/where.h"

namespace {

using Ints = std::vector<int64_t>;

constexpr int64_t kData[] = {7, 8, 9};
constexpr int64_t kOnes[] = {1, 1};
constexpr int64_t kUpdates[] = {1, 2};

Ints Read(const pluck::TensorView& view) {
  const auto* const first = static_cast<const int64_t*>(view.data());
  return Ints(first, first + view.size());
}

Ints Read(const absl::StatusOr<pluck::Tensor>& tensor) {
  EXPECT_TRUE(tensor.ok()) << tensor.status();
  return tensor.ok() ? Read(tensor->view()) : Ints();
}

pluck::Tensor Copy(const int64_t* values, const pluck::TensorShape& shape) {
  pluck::Tensor tensor =
      pluck::AllocateTensor(pluck::Context(),
                            pluck::DataType::GetType<int64_t>(), shape)
          .value();
  std::copy_n(values, tensor.size(), static_cast<int64_t*>(tensor.data()));
  return tensor;
}

TEST(Release2, SpareMemory) {
  pluck::ReleaseSpareMemory();
  EXPECT_EQ(pluck::ReleaseSpareMemory(), size_t{0});
}

class Release2Scatters : public testing::Test {
 protected:
  const pluck::Context context;
  const pluck::TensorView data{kData, {3}};
  const pluck::TensorView twice{kOnes, {2}};
  const pluck::TensorView tuples{kOnes, {2, 1}};
  const pluck::TensorView updates{kUpdates, {2}};
  Ints result = Ints(3);
  const pluck::MutableTensorView out{result.data(), {3}};
  pluck::ScatterOptions options;
};

TEST_F(Release2Scatters, Shapes) {
  const pluck::TensorShape shape = {3, 4};
  EXPECT_EQ(pluck::InferScatterShape(shape, {2}, {3, 2}, 1).value(), shape);
  EXPECT_EQ(pluck::InferScatterElementsShape(shape, {3, 2}, {3, 2}, 1).value(),
            shape);
  EXPECT_EQ(pluck::InferScatterNDShape(shape, {5, 1}, {5, 4}).value(), shape);
  EXPECT_EQ(pluck::InferMaskedScatterShape(shape, {3}, {2, 4}).value(), shape);
}

TEST_F(Release2Scatters, Reductions) {
  using pluck::Reduction;
  for (const auto& [reduction, middle] :
       {std::pair(Reduction::kNone, 2), std::pair(Reduction::kAdd, 11),
        std::pair(Reduction::kMul, 16), std::pair(Reduction::kMin, 1),
        std::pair(Reduction::kMax, 8)}) {
    options.reduction = reduction;
    const Ints expected = {7, middle, 9};
    EXPECT_EQ(Read(pluck::Scatter(context, data, twice, updates, 0, options)),
              expected);
    EXPECT_EQ(
        Read(pluck::ScatterElements(context, data, twice, updates, 0, options)),
        expected);
    EXPECT_EQ(Read(pluck::ScatterND(context, data, tuples, updates, options)),
              expected);
  }
}

TEST_F(Release2Scatters, Modes) {
  const int64_t outside[] = {-1, 4};
  const auto scatter = [&](pluck::ScatterMode mode) {
    options.mode = mode;
    return pluck::Scatter(context, data, {outside, {2}}, updates, 0, options);
  };
  EXPECT_TRUE(absl::IsOutOfRange(scatter(pluck::ScatterMode::kError).status()));
  EXPECT_EQ(Read(scatter(pluck::ScatterMode::kClip)), (Ints{1, 8, 2}));
  EXPECT_EQ(Read(scatter(pluck::ScatterMode::kWrap)), (Ints{7, 2, 1}));
  EXPECT_EQ(Read(scatter(pluck::ScatterMode::kDrop)), (Ints{7, 8, 1}));
}

TEST_F(Release2Scatters, IntoAndInPlace) {
  options.reduction = pluck::Reduction::kAdd;
  EXPECT_TRUE(pluck::ScatterInto(context, data, twice, updates, 0, out).ok());
  EXPECT_TRUE(
      pluck::ScatterInPlace(context, out, twice, updates, 0, options).ok());
  EXPECT_EQ(result, (Ints{7, 5, 9}));
  EXPECT_TRUE(
      pluck::ScatterElementsInto(context, data, twice, updates, 0, out, options)
          .ok());
  EXPECT_TRUE(
      pluck::ScatterElementsInPlace(context, out, twice, updates, 0, options)
          .ok());
  EXPECT_EQ(result, (Ints{7, 14, 9}));
  EXPECT_TRUE(pluck::ScatterNDInto(context, data, tuples, updates, out).ok());
  EXPECT_TRUE(
      pluck::ScatterNDInPlace(context, out, tuples, updates, options).ok());
  EXPECT_EQ(result, (Ints{7, 5, 9}));
}

TEST_F(Release2Scatters, Masked) {
  const bool flags[] = {true, false, true};
  const pluck::TensorView mask(flags, {3});
  const auto check = [&](const auto& by) {
    const pluck::MaskedScatterOptions none = {};
    EXPECT_EQ(Read(pluck::MaskedScatter(context, data, by, updates, none)),
              (Ints{1, 8, 2}));
    EXPECT_TRUE(
        pluck::MaskedScatterInto(context, data, by, updates, out, none).ok());
    EXPECT_EQ(result, (Ints{1, 8, 2}));
    EXPECT_TRUE(
        pluck::MaskedScatterInPlace(context, out, by, twice, none).ok());
    EXPECT_EQ(result, (Ints{1, 8, 1}));
  };
  check(mask);
  check(pluck::ScanNonZero(context, mask).value());
}

TEST_F(Release2Scatters, Operations) {
  const pluck::Registers before = pluck::Registers()
                                      .With("x", Copy(kData, {3}))
                                      .With("i", Copy(kOnes, {2}))
                                      .With("t", Copy(kOnes, {2, 1}))
                                      .With("u", Copy(kUpdates, {2}));
  pluck::ScatterElementsOp a = {"x", "i", "u", "x"};
  a.axis = -1;
  a.reduction = pluck::Reduction::kAdd;
  pluck::ScatterNDOp b = {a.data, "t", a.updates, "y"};
  const pluck::Operation assign = b;
  b.reduction = pluck::Reduction::kMul;
  EXPECT_NE(assign, b);
  const pluck::Registers after =
      pluck::ApplyAll(context, {a, b}, before).value();
  EXPECT_EQ(Read(before.GetTensor("x").value()->view()), (Ints{7, 8, 9}));
  EXPECT_EQ(Read(after.GetTensor(a.output).value()->view()), (Ints{7, 11, 9}));
  EXPECT_EQ(Read(after.GetTensor(b.output).value()->view()), (Ints{7, 22, 9}));
  b.indices = "i";
  b.updates = "missing";
  EXPECT_FALSE(b.Apply(context, before).ok());
  EXPECT_NE(a.ToString(), b.ToString());
}

TEST(Release2Masks, Scans) {
  const pluck::Context context;
  const pluck::TensorView data(kData, {3});
  const uint8_t bytes[] = {0b1010};
  const pluck::NonZeroScan ends = pluck::ScanBits(context, bytes, 3, 1).value();
  const pluck::NonZeroScan small =
      pluck::ScanWhere(context, data, pluck::Comparison::Between(7, 8.5))
          .value();
  EXPECT_EQ(ends.shape(), data.shape());
  EXPECT_EQ(Read(pluck::Compress(context, data,
                                 pluck::ScanAnd(context, ends, small).value())),
            Ints{7});
  EXPECT_EQ(Read(pluck::Compress(context, data,
                                 pluck::ScanNot(context, ends).value(), 0)),
            Ints{8});
  int64_t middle = 0;
  EXPECT_TRUE(pluck::CompressWhereInto(
                  context, data, {pluck::CompareOp::kEqual, 8}, {&middle, {1}})
                  .ok());
  EXPECT_EQ(middle, 8);
  EXPECT_EQ(pluck::ScanOr(context, ends, small)->count(), 3);
  EXPECT_EQ(
      pluck::CountWhere(context, data, pluck::Comparison::IsNaN()).value(), 0);
}

TEST(Release2Masks, BooleanMaskAndCounts) {
  const pluck::Context context;
  const bool flags[] = {true, false, true};
  const pluck::TensorView data(kData, {3}), mask(flags, {3});
  const pluck::NonZeroScan scan = pluck::ScanNonZero(context, mask).value();
  pluck::CountOptions options;
  options.keep_dims = true;
  EXPECT_EQ(pluck::InferBooleanMaskShape({3, 4}, mask.shape()).value(),
            pluck::TensorShape({pluck::kUnknownDim, 4}));
  EXPECT_EQ(pluck::InferBooleanMaskShape({3, 4}, scan).value(),
            pluck::TensorShape({2, 4}));
  EXPECT_EQ(pluck::InferCountNonZeroAlongShape({3, 4}, {0}, options).value(),
            pluck::TensorShape({1, 4}));
  const auto check = [&](const auto& by) {
    Ints out(2);
    EXPECT_EQ(Read(pluck::BooleanMask(context, data, by)), (Ints{7, 9}));
    EXPECT_TRUE(
        pluck::BooleanMaskInto(context, data, by, {out.data(), {2}}).ok());
    EXPECT_EQ(Read(pluck::CountNonZeroAlong(context, by, {0})), Ints{2});
    EXPECT_TRUE(pluck::CountNonZeroAlongInto(context, by, {0},
                                             {out.data(), {1}}, options)
                    .ok());
    EXPECT_EQ(out, (Ints{2, 9}));
  };
  check(mask);
  check(scan);
}

TEST(Release2Lookups, Bags) {
  const pluck::Context context;
  const pluck::TensorView data(kData, {3}), ids(kUpdates, {2});
  const int64_t starts[] = {0, 2, 3};
  const pluck::TensorView offsets(starts, {3});
  EXPECT_EQ(pluck::InferGatherReduceShape({3, 4}, std::nullopt, offsets.shape())
                .value(),
            pluck::TensorShape({2, 4}));
  pluck::GatherReduceOptions options;
  for (const auto& [reduction, first] :
       {std::pair(pluck::BagReduction::kMin, 7),
        std::pair(pluck::BagReduction::kMax, 8),
        std::pair(pluck::BagReduction::kSum, 15)}) {
    options.reduction = reduction;
    EXPECT_EQ(Read(pluck::GatherReduce(context, data, std::nullopt, offsets,
                                       options)),
              (Ints{first, 9}));
  }
  options.weights = ids;
  options.padding_index = 1;
  options.result_type = data.type();
  int64_t total = 0;
  EXPECT_TRUE(pluck::GatherReduceInto(context, data, ids, std::nullopt,
                                      {&total, {}}, options)
                  .ok());
  EXPECT_EQ(total, 18);
}

TEST(Release2Lookups, QuantizedTables) {
  const pluck::Context context;
  const uint8_t bytes[34] = {0x21, 0, 0x40, 0, 0x3C};
  const float scale = 0.5;
  pluck::BlockFormat format;
  format.bits = 4;
  format.block_size = 32;
  format.is_signed = false;
  format.width = 2;
  const pluck::ZeroPoint zero_point = 8;
  const pluck::QuantizedTable table =
      pluck::QuantizedTable::FromBlocks({bytes, {1, 1}}, {&scale, {1, 1}},
                                        zero_point, format)
          .value();
  EXPECT_EQ(pluck::InferGatherDequantizeShape(table.shape(), {5}).value(),
            pluck::TensorShape({5, 2}));
  pluck::GatherDequantizeOptions options;
  options.result_type = pluck::DataType::GetType<float>();
  options.mode = pluck::IndexMode::kClip;
  std::vector<float> row(2);
  EXPECT_TRUE(pluck::GatherDequantizeInto(context, table, {kOnes, {}},
                                          {row.data(), {2}}, options)
                  .ok());
  EXPECT_EQ(row, (std::vector<float>{-3.5, -3}));
  EXPECT_EQ(
      pluck::GatherDequantize(context, table, {kOnes, {2}}, options)->size(),
      4);

  const pluck::QuantizedTable fused =
      pluck::QuantizedTable::FromFusedRows({bytes, {1, 5}}, 4).value();
  const int64_t zeros[] = {0, 0};
  const pluck::TensorView twice(zeros, {2});
  EXPECT_TRUE(pluck::GatherReduceInto(context, fused, twice, std::nullopt,
                                      {row.data(), {2}},
                                      {pluck::BagReduction::kMean})
                  .ok());
  EXPECT_EQ(row, (std::vector<float>{3, 5}));
  EXPECT_EQ(pluck::GatherReduce(context, fused, twice)->size(), 2);
  for (const auto& [type, size] : {std::pair(pluck::GgmlType::kQ4_0, 18),
                                   std::pair(pluck::GgmlType::kQ8_0, 34)})
    EXPECT_EQ(
        pluck::QuantizedTable::FromGgml({bytes, {1, size}}, type)->shape(),
        pluck::TensorShape({1, 32}));
}

}  // namespace
