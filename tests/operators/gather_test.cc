// The tables of docs/semantics.md, on every target and executor.

#include <cmath>
#include <limits>

#include "pluck/dispatch/profile.h"
#include "pluck/kernels/compress.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/gather_elements.h"
#include "pluck/kernels/gather_nd.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/kernels/where.h"
#include "pluck/tests/support/expect.h"
#include "pluck/tests/support/hosts.h"

namespace pluck::testing {
namespace {

using E = ElementType;

class Semantics : public ::testing::TestWithParam<size_t> {
 protected:
  auto Take(const Array& data, const Array& indices, int64_t axis = 0,
            const GatherOptions& options = {}) const {
    return Gather(c_, data.view(), indices.view(), axis, options);
  }

  template <typename T>
  Dims Hits(const std::vector<T>& values,
            MLDataType type = DataType::GetType<T>(),
            int64_t per_value = 1) const {
    return Flat(
        NonZero(c_, {type,
                     values.data(),
                     {static_cast<int64_t>(values.size()) * per_value}}));
  }

  template <typename T, typename Number>
  Dims Where(const std::vector<T>& values, CompareOp op, Number number) const {
    return Flat(
        FindWhere(c_, {values.data(), {static_cast<int64_t>(values.size())}},
                  {op, number}));
  }

  static Dims Flat(const absl::StatusOr<Tensor>& result) {
    const auto values = result.value().As<int64_t>().value();
    return {values.begin(), values.end()};
  }

  const Context c_ = GetParam() % 4 == 0 ? EveryContext()[GetParam()]
                                         : Eager(EveryContext()[GetParam()]);
  const Array v_ = Ints({7, 8, 9});
  const Array d_ = Ints({2, 3}, {11, 12, 13, 21, 22, 23});
};

INSTANTIATE_TEST_SUITE_P(EveryContext, Semantics,
                         ::testing::Range<size_t>(0, EveryContext().size()));

TEST_P(Semantics, GatherIndices) {
  EXPECT_TRUE(Gives(Take(v_, Ints({-1, -3, 1})), Ints({9, 7, 8})));
  EXPECT_TRUE(Fails(
      Take(v_, Ints({0, 3})), kOutOfRange,
      {"Gather: index 3 at position [1] is outside [-3, 2] (axis 0 of {3})"}));
  for (const int64_t bad : {int64_t{-4}, int64_t{4294967297}, INT64_MIN}) {
    EXPECT_TRUE(Fails(Take(v_, Ints({bad})), kOutOfRange,
                      {std::to_string(bad), "[0]", "[-3, 2]"}));
    EXPECT_TRUE(Fails(Take(v_, Ints(Dims(64, bad))), kOutOfRange,
                      {std::to_string(bad), "[0]"}));
  }
  EXPECT_TRUE(Fails(Take(v_, Array::Of<uint64_t>({1}, {UINT64_MAX})),
                    kOutOfRange, {"18446744073709551615"}));
  EXPECT_TRUE(Fails(Take(v_, Array::Of<float>({1}, {0})), kInvalid,
                    {"integers", "float"}));
  EXPECT_TRUE(Fails(Take(v_, Array(TypeOf(E::kBool), {1})), kInvalid,
                    {"integers", "bool"}));
}

TEST_P(Semantics, GatherShapes) {
  EXPECT_TRUE(Fails(Take(d_, Ints({0}), -3), kInvalid, {"axis -3", "[-2, 1]"}));
  EXPECT_TRUE(Fails(Take(d_, Ints({0}), 2), kInvalid, {"axis 2"}));
  EXPECT_TRUE(Fails(Take(Ints({}, {5}), Ints({0})), kInvalid, {"rank 0"}));
  EXPECT_TRUE(Fails(Take(Ints({0, 3}, {}), Ints({0})), kOutOfRange,
                    {"index 0", "empty"}));
  EXPECT_TRUE(Gives(Take(Ints({0, 3}, {}), Ints({0}, {})), Ints({0, 3}, {})));
  EXPECT_TRUE(
      Fails(Take(Ints({3, 0}, {}), Ints({5})), kOutOfRange, {"index 5"}));
  EXPECT_TRUE(
      Fails(Take(Ints({0, 3}, {}), Ints({5}), 1), kOutOfRange, {"index 5"}));
  EXPECT_TRUE(Gives(Take(d_, Ints({}, {2}), 1), Ints({13, 23})));
  EXPECT_TRUE(Gives(Take(d_, Ints({2}), 1), Ints({2, 1}, {13, 23})));
  EXPECT_TRUE(Gives(Take(d_, Ints({1, 2}, {2, 0}), 1),
                    Ints({2, 1, 2}, {13, 11, 23, 21})));
}

TEST_P(Semantics, GatherElementTypes) {
  std::string strings[] = {"a", "bb", "", "ccc"};
  const Tensor rows = *Gather(c_, {strings, {2, 2}}, Ints({1, 1}).view());
  strings[3] = "changed";
  EXPECT_EQ(*rows.As<std::string>(),
            std::vector<std::string>({"", "ccc", "", "ccc"}));

  const uint8_t packed[] = {0xE1, 0xC3, 0xA5, 0x87, 0x00};
  const Tensor nibbles =
      *Gather(c_, {TypeOf(E::kInt4), packed, {3, 3}}, Ints({1, 0}).view());
  EXPECT_EQ(std::string(static_cast<const char*>(nibbles.data()), 3),
            "\x5C\x1A\x3E");

  const Array nans =
      Array::Of<uint32_t>({2}, {0x7F800001, 0xFFC12345}, TypeOf(E::kFloat));
  EXPECT_TRUE(Gives(Take(nans, Ints({0, 1})), nans));
}

TEST_P(Semantics, OutputsAreChecked) {
  int64_t memory[4] = {0, 1, 2, 0};
  float floats[1];
  const auto into = [&](const MutableTensorView& out) {
    return GatherInto(c_, {memory, {2}}, {memory + 3, {1}}, 0, out);
  };
  EXPECT_TRUE(Fails(into({memory + 1, {1}}), kInvalid, {"overlaps"}));
  EXPECT_TRUE(Fails(into({memory + 3, {1}}), kInvalid, {"overlaps"}));
  EXPECT_TRUE(
      Fails(into({floats, {1}}), kInvalid, {"int64 {1}, not float {1}"}));
  EXPECT_TRUE(
      Fails(into({memory + 2, {1, 1}}), kInvalid, {"{1}, not int64 {1,1}"}));
  EXPECT_TRUE(Fails(into({memory + 2, {}}), kInvalid, {"{1}, not int64 {}"}));
  EXPECT_TRUE(Fails(NonZeroInto(c_, {memory, {2}}, {memory + 1, {1, 1}}),
                    kInvalid, {"overlaps"}));
  EXPECT_TRUE(
      Fails(NonZeroInto(c_, v_.view(), {memory, {1, 2}}), kInvalid, {"{1,3}"}));
  EXPECT_TRUE(Fails(
      CompressInto(c_, v_.view(), TensorView(memory, {2}), 0, {memory, {1}}),
      kInvalid, {"overlaps"}));
  EXPECT_TRUE(into({memory + 2, {1}}).ok());

  const TensorView too_large(memory, {int64_t{1} << 32, int64_t{1} << 32});
  for (const auto& result :
       {Gather(c_, too_large, v_.view()), GatherND(c_, too_large, v_.view()),
        GatherElements(c_, v_.view(), too_large), NonZero(c_, too_large),
        Compress(c_, too_large, v_.view()),
        CompressWhere(c_, too_large, {CompareOp::kLess, 0})}) {
    EXPECT_TRUE(Fails(result, kInvalid, {"overflows"}));
  }
}

TEST_P(Semantics, GatherOptions) {
  const Array indices = Ints({-1, 4, -6});
  EXPECT_TRUE(
      Gives(Take(v_, indices, 0, {0, IndexMode::kClip}), Ints({7, 9, 7})));
  EXPECT_TRUE(
      Gives(Take(v_, indices, 0, {0, IndexMode::kWrap}), Ints({9, 8, 7})));
  EXPECT_TRUE(
      Gives(Take(v_, indices, 0, {0, IndexMode::kFill}), Ints({9, 0, 0})));
  for (const IndexMode mode : {IndexMode::kClip, IndexMode::kWrap}) {
    EXPECT_TRUE(Fails(Take(Ints({0}, {}), Ints({0}), 0, {0, mode}), kOutOfRange,
                      {"empty"}));
  }
  EXPECT_TRUE(Gives(Take(d_, Ints({2, 2}, {2, 0, 1, 1}), 1, {1}),
                    Ints({2, 2}, {13, 11, 22, 22})));
  EXPECT_TRUE(Fails(Take(d_, indices, 0, {1}), kInvalid, {"batch_dims 1"}));
  EXPECT_TRUE(Fails(Take(v_, indices, 0, {0, IndexMode::kFill, v_.view()}),
                    kInvalid, {"one int64"}));
  EXPECT_TRUE(Fails(Take(v_, indices, 0, {0, IndexMode::kClip, v_.view()}),
                    kInvalid, {"mode is not fill"}));
  EXPECT_TRUE(Fails(Take(v_, indices, 0, {0, static_cast<IndexMode>(9)}),
                    kInvalid, {"mode 9"}));
}

TEST_P(Semantics, GatherFillsAPaddingIndex) {
  const Array v = Ints({7, 8, 9}), five = Ints({}, {5});
  GatherOptions options;
  options.padding_index = -1;
  for (const IndexMode mode : {IndexMode::kClip, IndexMode::kWrap,
                               IndexMode::kFill, IndexMode::kError}) {
    options.mode = mode;
    EXPECT_TRUE(Gives(Gather(c_, v.view(), Ints({1, -1}).view(), 0, options),
                      Ints({8, 0})));
  }
  options.fill = five.view();
  EXPECT_TRUE(Gives(Gather(c_, v.view(), Ints({-2, -1}).view(), 0, options),
                    Ints({8, 5})));
  EXPECT_TRUE(Gives(Gather(c_, Ints({}).view(), Ints({-1}).view(), 0, options),
                    Ints({5})));
  EXPECT_TRUE(Fails(Gather(c_, v.view(), Ints({-1, 3}).view(), 0, options),
                    kOutOfRange, {"index 3 at position [1]"}));
}

TEST_P(Semantics, AnErrorNamesNoHelperAsItsSource) {
  const Array v = Ints({7, 8, 9});
  for (const absl::Status& error : {Gather(c_, v.view(), v.view()).status(),
                                    Gather(c_, v.view(), v.view(), 4).status(),
                                    ParseProfile(c_, "version").status(),
                                    Target::FromName("none").status()}) {
    std::ostringstream printed;
    printed << error;
    EXPECT_FALSE(error.ok());
    EXPECT_FALSE(absl::StrContains(printed.str(), "status.h")) << error;
  }
}

TEST_P(Semantics, NonZeroShapes) {
  const Array x = Ints({2, 3}, {0, 4, 0, 5, 0, 6});
  const NonZeroOptions torch = {Layout::kCountByRank};
  EXPECT_TRUE(Gives(NonZero(c_, x.view()), Ints({2, 3}, {0, 1, 1, 1, 0, 2})));
  EXPECT_TRUE(
      Gives(NonZero(c_, x.view(), torch), Ints({3, 2}, {0, 1, 1, 0, 1, 2})));
  EXPECT_TRUE(Gives(NonZero(c_, x.view(), {Layout::kFlat}), Ints({1, 3, 5})));
  for (const int64_t n : {0, 1}) {
    EXPECT_TRUE(Gives(NonZero(c_, Ints({}, {5 * n}).view()), Ints({0, n}, {})));
    EXPECT_TRUE(
        Gives(NonZero(c_, Ints({}, {5 * n}).view(), torch), Ints({n, 0}, {})));
  }
  EXPECT_TRUE(Gives(NonZero(c_, Ints({3, 0, 2}, {}).view()), Ints({3, 0}, {})));
}

TEST_P(Semantics, WhatIsZero) {
  for (const bool flush : {false, true}) {
    std::optional<FlushToZero> mode;
    if (flush) mode.emplace();
    EXPECT_EQ(Hits<float>({-0.0F, NAN, INFINITY,
                           std::numeric_limits<float>::denorm_min(), 0}),
              Dims({1, 2, 3}));
    EXPECT_EQ(Hits<double>({-0.0, std::numeric_limits<double>::denorm_min()}),
              Dims({1}));
    EXPECT_EQ(Where<float>({0, 1e-44F, 3e-44F}, CompareOp::kGreater, 1e-44F),
              Dims({2}));
  }
  for (const E type : {E::kFloat16, E::kBFloat16})
    EXPECT_EQ(Hits<uint16_t>({0x8000, 1}, TypeOf(type)), Dims({1}));
  for (const E type : {E::kFloat8E4M3FN, E::kFloat8E5M2})
    EXPECT_EQ(Hits<uint8_t>({0, 0x80}, TypeOf(type)), Dims());
  for (const E type : {E::kFloat8E4M3FNUZ, E::kFloat8E5M2FNUZ})
    EXPECT_EQ(Hits<uint8_t>({0, 0x80}, TypeOf(type)), Dims({1}));
  EXPECT_EQ(Hits<uint8_t>({0, 0x80}, TypeOf(E::kFloat8E8M0)), Dims({0, 1}));
  EXPECT_EQ(Hits<uint8_t>({0x18}, TypeOf(E::kFloat4E2M1), 2), Dims({1}));
  EXPECT_EQ(Hits<uint8_t>({0, 2, 128, 0, 255, 1}, TypeOf(E::kBool)),
            Dims({1, 2, 4, 5}));
  EXPECT_EQ(Hits<std::complex<float>>({{0, 0}, {0, 2}, {-0.0F, -0.0F}, {3, 0}}),
            Dims({1, 3}));
  EXPECT_EQ(Hits<std::string>({"", "0", " ", "ab"}), Dims({1, 2, 3}));
  EXPECT_TRUE(Fails(NonZero(c_, Array(*DataType::GetBytesType(3), {1}).view()),
                    kInvalid, {"bytes(3)"}));
}

TEST_P(Semantics, AScanKeepsItsAnswer) {
  Array x = Ints({0, 1, 0, 1});
  NonZeroScan scan = *ScanNonZero(c_, x.view());
  x = Ints({1, 1, 1, 1});
  Dims out = {9, 9, 9};
  EXPECT_TRUE(scan.WriteTo({out.data(), {2, 1}}, Layout::kCountByRank).ok());
  EXPECT_EQ(out, Dims({1, 3, 9}));
  EXPECT_EQ(*InferCompressShape({4, 5}, scan, 0), TensorShape({2, 5}));
  const NonZeroScan moved = std::move(scan);
  EXPECT_EQ(moved.count(), 2);
  // NOLINTNEXTLINE(bugprone-use-after-move): this is what is tested.
  EXPECT_TRUE(Fails(scan.OutputShape(), kInvalid, {"moved"}));
}

TEST_P(Semantics, NonZeroOptions) {
  const Array x = Ints({0, 1, 1, 1});
  for (const Dims& expected :
       {Dims{1, 2}, Dims{1, 2, 3, INT64_MIN, INT64_MIN}}) {
    Dims out(expected.size());
    const auto capacity = static_cast<int64_t>(out.size());
    EXPECT_EQ(*NonZeroInto(c_, x.view(), {out.data(), {1, capacity}},
                           {Layout::kRankByCount, E::kInt64, capacity}),
              3);
    EXPECT_EQ(out, expected);
  }
  constexpr int64_t k2To31 = int64_t{1} << 31;
  EXPECT_TRUE(
      InferNonZeroShape({k2To31 - 1, 2}, {Layout::kRankByCount, E::kInt32})
          .ok());
  EXPECT_TRUE(
      Fails(InferNonZeroShape({k2To31}, {Layout::kRankByCount, E::kInt32}),
            kInvalid, {"2147483648", "int32"}));
  EXPECT_TRUE(
      Fails(InferNonZeroShape({k2To31 - 1, 2}, {Layout::kFlat, E::kInt32}),
            kInvalid, {"size", "int32"}));
  EXPECT_TRUE(
      Fails(NonZero(c_, x.view(), {Layout::kFlat, E::kInt32, 9, k2To31}),
            kInvalid, {"fill"}));
  EXPECT_TRUE(Fails(NonZero(c_, x.view(), {Layout::kFlat, E::kInt64, -1}),
                    kInvalid, {"capacity -1"}));
  EXPECT_TRUE(Fails(NonZero(c_, x.view(), {Layout::kFlat, E::kFloat}), kInvalid,
                    {"int64 or int32"}));
  EXPECT_TRUE(Fails(NonZero(c_, x.view(), {static_cast<Layout>(7)}), kInvalid,
                    {"layout 7"}));
}

TEST_P(Semantics, GatherElementsAndND) {
  const auto elements = [&](const Array& indices) {
    return GatherElements(c_, d_.view(), indices.view(), 1);
  };
  EXPECT_TRUE(Gives(elements(Ints({2, 2}, {-1, 0, -3, -2})),
                    Ints({2, 2}, {13, 11, 21, 22})));
  EXPECT_TRUE(Gives(elements(Ints({1, 4}, {2, 2, 0, 1})),
                    Ints({1, 4}, {13, 13, 11, 12})));
  EXPECT_TRUE(
      Fails(elements(Ints({3, 1}, {0, 0, 0})), kInvalid, {"{3,1}", "larger"}));

  EXPECT_TRUE(
      Gives(GatherND(c_, d_.view(), Ints({2, 2}, {-1, -3, -2, 2}).view()),
            Ints({21, 13})));
  EXPECT_TRUE(Fails(GatherND(c_, d_.view(), Ints({1, 2}, {0, 3}).view()),
                    kOutOfRange, {"index 3", "[0,1]", "axis 1"}));
  const Array cube = Ints({2, 3, 2}, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
  EXPECT_TRUE(Gives(
      GatherND(c_, cube.view(), Ints({2, 3, 1}, {1, 0, 1, 0, 0, 1}).view(), 2),
      Ints({2, 3}, {1, 2, 5, 6, 8, 11})));
  EXPECT_TRUE(Fails(GatherND(c_, cube.view(), Ints({1, 1}, {0}).view(), 1),
                    kInvalid, {"batch dimension 0"}));
}

TEST_P(Semantics, Compress) {
  EXPECT_TRUE(Gives(Compress(c_, d_.view(), Ints({0, 1}).view(), 1),
                    Ints({2, 1}, {12, 22})));
  EXPECT_TRUE(Gives(Compress(c_, d_.view(), Ints({0, 1, 0, 0, 1}).view()),
                    Ints({12, 22})));
  EXPECT_TRUE(
      Gives(Compress(c_, v_.view(), Ints({1, 0, 1, 0}).view()), Ints({7, 9})));
  EXPECT_TRUE(Fails(Compress(c_, v_.view(), Ints({1, 0, 0, 1}).view()),
                    kOutOfRange, {"position 3", "only 3"}));
  EXPECT_TRUE(
      Fails(Compress(c_, d_.view(), d_.view(), 0), kInvalid, {"rank 1"}));
  EXPECT_TRUE(Fails(Compress(c_, d_.view(), Ints({1, 2}, {1, 1}).view()),
                    kInvalid, {"the data's shape"}));
}

TEST_P(Semantics, TheNaNOfFnuzTypesIsInNoRange) {
  std::vector<uint8_t> all(256);
  for (size_t i = 0; i < all.size(); ++i) all[i] = i;
  for (const E type : {E::kFloat8E4M3FNUZ, E::kFloat8E5M2FNUZ}) {
    const auto count = [&](CompareOp op, double value) {
      return *CountWhere(c_, {TypeOf(type), all.data(), {256}}, {op, value});
    };
    EXPECT_EQ(count(CompareOp::kLessEqual, 0), 128);
    EXPECT_EQ(count(CompareOp::kLess, INFINITY), 255);
    EXPECT_EQ(count(CompareOp::kNotEqual, 0), 255);
  }
}

TEST_P(Semantics, Comparisons) {
  EXPECT_EQ(Where<uint8_t>({44, 45, 255}, CompareOp::kGreater, 300), Dims());
  EXPECT_EQ(Where<int32_t>({-1, 0, 1, 2}, CompareOp::kGreater, 0.5),
            Dims({2, 3}));
  EXPECT_EQ(Where<float>({-0.0F, 1}, CompareOp::kEqual, 0), Dims({0}));
  EXPECT_EQ(Where<float>({NAN, 1}, CompareOp::kNotEqual, 1), Dims({0}));
  EXPECT_EQ(Where<int64_t>({-1, INT64_MAX}, CompareOp::kLess, UINT64_MAX),
            Dims({0, 1}));
  for (const E type : {E::kComplex64, E::kString, E::kInt4}) {
    EXPECT_TRUE(Fails(
        CountWhere(c_, {TypeOf(type), nullptr, {0}}, {CompareOp::kLess, 0}),
        kInvalid, {"cannot compare"}));
  }
  EXPECT_TRUE(Fails(CountWhere(c_, v_.view(), {static_cast<CompareOp>(8), 0}),
                    kInvalid, {"comparison 8"}));
}

}  // namespace
}  // namespace pluck::testing
