// BooleanMask, scans made of bits, Between, IsNaN and CountNonZeroAlong: their
// rows of docs/semantics.md on every target and executor.

#include <cmath>

#include "pluck/kernels/boolean_mask.h"
#include "pluck/kernels/compress.h"
#include "pluck/kernels/count_along.h"
#include "pluck/kernels/scans.h"
#include "pluck/kernels/where.h"
#include "pluck/tests/support/expect.h"
#include "pluck/tests/support/hosts.h"
#include "pluck/tests/support/placed.h"

namespace pluck::testing {
namespace {

constexpr uint8_t kBits[] = {0xB4, 0x01};

Dims HitsOf(const absl::StatusOr<NonZeroScan>& scan) {
  Dims hits(scan.value().count());
  EXPECT_TRUE(
      scan->WriteTo({hits.data(), {scan->count()}}, Layout::kFlat).ok());
  return hits;
}

class Masks : public ::testing::TestWithParam<size_t> {
 protected:
  NonZeroScan Scan(const Array& x) const { return *ScanNonZero(c_, x.view()); }

  const Context c_ = Eager(EveryContext()[GetParam()]);
  const Array d_ = Ints({2, 3}, {11, 12, 13, 21, 22, 23});
  const Array x_ = Ints({2, 3}, {0, 4, 0, 5, 0, 6});
};

INSTANTIATE_TEST_SUITE_P(Contexts, Masks,
                         ::testing::Range<size_t>(0, EveryContext().size()));

TEST_P(Masks, Bits) {
  EXPECT_EQ(HitsOf(ScanBits(c_, kBits, 7, 2)), (Dims{0, 2, 3, 5, 6}));
  EXPECT_EQ(HitsOf(ScanBits(c_, kBits, 0, 16)), Dims{});
  EXPECT_EQ(HitsOf(ScanBits(c_, {}, 0)), Dims{});
  EXPECT_TRUE(Fails(ScanBits(c_, kBits, 15, 2), kInvalid,
                    {"15 bits", "offset 2", "2 bytes"}));
  EXPECT_TRUE(Fails(ScanBits(c_, kBits, INT64_MAX, INT64_MAX), kInvalid,
                    {"do not fit"}));
  EXPECT_TRUE(Fails(ScanBits(c_, kBits, -1), kInvalid, {"-1", "negative"}));
  EXPECT_TRUE(Fails(ScanBits(c_, kBits, 1, -1), kInvalid, {"-1", "negative"}));
}

TEST_P(Masks, OnlyTheBytesOfTheBitsAreReadAndTheyAreCopied) {
  const Pages page(4096);
  const int64_t size = page.end() - page.begin();
  for (const int64_t shift : {0, 3}) {
    std::fill(page.begin(), page.end(), 0xFF);
    // The span takes in a byte of each guard page.
    const auto scan = ScanBits(c_, absl::MakeSpan(page.begin() - 1, size + 2),
                               8 * size - shift, 8 + shift);
    std::fill(page.begin(), page.end(), 0);
    EXPECT_EQ(HitsOf(scan).size(), static_cast<size_t>(8 * size - shift));
  }
}

TEST_P(Masks, Algebra) {
  const NonZeroScan a = Scan(x_), b = Scan(Ints({2, 3}, {1, 1, 0, 0, 0, 1}));
  EXPECT_EQ(HitsOf(ScanAnd(c_, a, b)), (Dims{1, 5}));
  EXPECT_EQ(HitsOf(ScanOr(c_, a, b)), (Dims{0, 1, 3, 5}));
  EXPECT_EQ(HitsOf(ScanNot(c_, a)), (Dims{0, 2, 4}));
  EXPECT_EQ(ScanNot(c_, a)->shape(), TensorShape({2, 3}));
  EXPECT_EQ(HitsOf(ScanNot(c_, Scan(Ints({}, {0})))), Dims{0});
  EXPECT_EQ(HitsOf(ScanNot(c_, Scan(Ints({0, 3}, {})))), Dims{});
  EXPECT_TRUE(
      Fails(ScanOr(c_, a, Scan(Ints(Dims(6)))), kInvalid, {"{2,3}", "{6}"}));
}

TEST_P(Masks, AScanOfOneRepeatedElementCombines) {
  const int64_t values[] = {0, 1};
  const auto repeated = [&](int i) {
    return *ScanNonZero(c_, TensorView(x_.type, values + i, {100'000}, {0}));
  };
  EXPECT_EQ(ScanNot(c_, repeated(0))->count(), 100'000);
  EXPECT_EQ(ScanNot(c_, repeated(1))->count(), 0);
  EXPECT_EQ(ScanOr(c_, repeated(0), repeated(1))->count(), 100'000);
  EXPECT_EQ(ScanAnd(c_, repeated(0), repeated(1))->count(), 0);
}

TEST_P(Masks, AScanThatWasMovedFromIsRefused) {
  NonZeroScan gone = Scan(x_);
  const NonZeroScan kept = std::move(gone);
  // NOLINTBEGIN(bugprone-use-after-move)
  EXPECT_TRUE(Fails(ScanAnd(c_, kept, gone), kInvalid, {"moved"}));
  EXPECT_TRUE(Fails(ScanNot(c_, gone), kInvalid, {"moved"}));
  EXPECT_TRUE(Fails(BooleanMask(c_, d_.view(), gone), kInvalid, {"moved"}));
  EXPECT_TRUE(Fails(Compress(c_, d_.view(), gone), kInvalid, {"moved"}));
  EXPECT_TRUE(Fails(CountNonZeroAlong(c_, gone, {0}), kInvalid, {"moved"}));
  // NOLINTEND(bugprone-use-after-move)
}

TEST_P(Masks, BetweenAndIsNaN) {
  const Array x = List<float>({1, NAN, 5, 9});
  EXPECT_EQ(HitsOf(ScanWhere(c_, x.view(), Comparison::Between(1, 5))),
            (Dims{0, 2}));
  EXPECT_EQ(HitsOf(ScanWhere(c_, x.view(), Comparison::Between(5, 1))), Dims{});
  EXPECT_EQ(HitsOf(ScanWhere(c_, x.view(), Comparison::Between(NAN, 9))),
            Dims{});
  EXPECT_EQ(HitsOf(ScanWhere(c_, x.view(), Comparison::IsNaN())), Dims{1});
  EXPECT_EQ(HitsOf(ScanWhere(c_, x_.view(), Comparison::IsNaN())), Dims{});
  EXPECT_EQ(HitsOf(ScanWhere(c_, x_.view(), Comparison::Between(0.5, 5))),
            (Dims{1, 3}));
}

TEST_P(Masks, BooleanMask) {
  EXPECT_TRUE(Gives(BooleanMask(c_, d_.view(), Ints({0, 1}).view()),
                    Ints({1, 3}, {21, 22, 23})));
  EXPECT_TRUE(Gives(BooleanMask(c_, d_.view(), Scan(x_)), Ints({12, 21, 23})));
  EXPECT_TRUE(Gives(BooleanMask(c_, d_.view(), Ints({}, {0}).view()),
                    Ints({0, 2, 3}, {})));
  EXPECT_EQ(*InferBooleanMaskShape({2, 3, 4}, {2, 3}),
            TensorShape({kUnknownDim, 4}));
  EXPECT_EQ(*InferBooleanMaskShape({2, 3, 4}, Scan(x_)), TensorShape({3, 4}));
  const Array v = Ints({7, 8, 9});
  EXPECT_TRUE(Fails(BooleanMask(c_, v.view(), Ints({1, 0}).view()), kInvalid,
                    {"{3}", "{2}"}));
  EXPECT_TRUE(
      Fails(BooleanMask(c_, v.view(), x_.view()), kInvalid, {"{3}", "{2,3}"}));
}

TEST_P(Masks, CountAlong) {
  EXPECT_TRUE(Gives(CountNonZeroAlong(c_, x_.view(), {0}), Ints({1, 1, 1})));
  EXPECT_TRUE(Gives(CountNonZeroAlong(c_, Scan(x_), {-1}), Ints({1, 2})));
  EXPECT_TRUE(Gives(CountNonZeroAlong(c_, x_.view(), {1, 0}, {true}),
                    Ints({1, 1}, {3})));
  EXPECT_TRUE(Gives(CountNonZeroAlong(c_, x_.view(), {}),
                    Ints({2, 3}, {0, 1, 0, 1, 0, 1})));
  EXPECT_TRUE(
      Gives(CountNonZeroAlong(c_, Ints({0, 2}, {}).view(), {0}), Ints({0, 0})));
  EXPECT_TRUE(
      Fails(CountNonZeroAlong(c_, x_.view(), {1, -1}), kInvalid, {"twice"}));
  EXPECT_TRUE(
      Fails(CountNonZeroAlong(c_, x_.view(), {2}), kInvalid, {"axis 2"}));
}

TEST_P(Masks, CountsOfColumnsPassAByte) {
  for (const int64_t width : {3, 70}) {
    const Array ones = Ints({1000, width}, Dims(1000 * width, 1));
    EXPECT_TRUE(Gives(CountNonZeroAlong(c_, ones.view(), {0}),
                      Ints(Dims(width, 1000))));
  }
}

TEST_P(Masks, ABroadcastAxisIsCountedAtOnce) {
  constexpr int64_t kMany = int64_t{1} << 50;
  const TensorView x(x_.type, x_.bytes.data(), {kMany, 3}, {0, 8});
  EXPECT_TRUE(Gives(CountNonZeroAlong(c_, x, {0}), Ints({0, kMany, 0})));
  EXPECT_TRUE(Fails(CountNonZeroAlong(c_, x, {1}), kExhausted, {}));
}

}  // namespace
}  // namespace pluck::testing
