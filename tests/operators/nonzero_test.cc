// The rules of NonZero in docs/semantics.md, on every target and executor.

#include "pluck/kernels/nonzero.h"

#include <cmath>
#include <complex>
#include <limits>
#include <optional>

#include "pluck/kernels/compress.h"
#include "pluck/tests/support/fixture.h"
#include "pluck/tests/support/hosts.h"

namespace pluck::testing {
namespace {

using E = ElementType;

class NonZeroTest : public OperatorTest {
 protected:
  template <typename T>
  Dims Hits(const std::vector<T>& values,
            MLDataType type = DataType::GetType<T>(),
            int64_t per_value = 1) const {
    return Flat(
        NonZero(c_, {type,
                     values.data(),
                     {static_cast<int64_t>(values.size()) * per_value}}));
  }
};

PLUCK_TEST_ON_EVERY_CONTEXT(NonZeroTest);

TEST_P(NonZeroTest, Shapes) {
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

TEST_P(NonZeroTest, WhatIsZero) {
  for (const bool flush : {false, true}) {
    std::optional<FlushToZero> mode;
    if (flush) mode.emplace();
    EXPECT_EQ(Hits<float>({-0.0F, NAN, INFINITY,
                           std::numeric_limits<float>::denorm_min(), 0}),
              Dims({1, 2, 3}));
    EXPECT_EQ(Hits<double>({-0.0, std::numeric_limits<double>::denorm_min()}),
              Dims({1}));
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

TEST_P(NonZeroTest, AScanKeepsItsAnswer) {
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

TEST_P(NonZeroTest, Options) {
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

TEST_P(NonZeroTest, OutputsAreChecked) {
  int64_t memory[4] = {0, 1, 2, 0};
  EXPECT_TRUE(Fails(NonZeroInto(c_, {memory, {2}}, {memory + 1, {1, 1}}),
                    kInvalid, {"overlaps"}));
  EXPECT_TRUE(
      Fails(NonZeroInto(c_, v_.view(), {memory, {1, 2}}), kInvalid, {"{1,3}"}));
}

TEST_P(NonZeroTest, ASizeThatOverflowsIsRefused) {
  EXPECT_TRUE(Fails(NonZero(c_, too_large_), kInvalid, {"overflows"}));
}

}  // namespace
}  // namespace pluck::testing
