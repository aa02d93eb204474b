// The rules of ScanBits, ScanAnd, ScanOr and ScanNot in docs/semantics.md, on
// every target and executor.

#include "pluck/kernels/scans.h"

#include <algorithm>

#include "pluck/kernels/boolean_mask.h"
#include "pluck/kernels/compress.h"
#include "pluck/kernels/count_along.h"
#include "pluck/tests/support/fixture.h"
#include "pluck/tests/support/placed.h"

namespace pluck::testing {
namespace {

class ScansTest : public OperatorTest {};

PLUCK_TEST_ON_EVERY_CONTEXT(ScansTest);

TEST_P(ScansTest, Bits) {
  constexpr uint8_t kBits[] = {0xB4, 0x01};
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

TEST_P(ScansTest, OnlyTheBytesOfTheBitsAreReadAndTheyAreCopied) {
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

TEST_P(ScansTest, Algebra) {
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

TEST_P(ScansTest, AScanOfOneRepeatedElementCombines) {
  const int64_t values[] = {0, 1};
  const auto repeated = [&](int i) {
    return *ScanNonZero(c_, TensorView(x_.type, values + i, {100'000}, {0}));
  };
  EXPECT_EQ(ScanNot(c_, repeated(0))->count(), 100'000);
  EXPECT_EQ(ScanNot(c_, repeated(1))->count(), 0);
  EXPECT_EQ(ScanOr(c_, repeated(0), repeated(1))->count(), 100'000);
  EXPECT_EQ(ScanAnd(c_, repeated(0), repeated(1))->count(), 0);
}

TEST_P(ScansTest, AScanThatWasMovedFromIsRefused) {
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

}  // namespace
}  // namespace pluck::testing
