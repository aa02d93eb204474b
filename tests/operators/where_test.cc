// The rules of the comparisons in docs/semantics.md, on every target and
// executor.

#include "pluck/kernels/where.h"

#include <cmath>
#include <optional>

#include "pluck/tests/support/fixture.h"
#include "pluck/tests/support/hosts.h"

namespace pluck::testing {
namespace {

using E = ElementType;

class WhereTest : public OperatorTest {
 protected:
  template <typename T, typename Number>
  Dims Where(const std::vector<T>& values, CompareOp op, Number number) const {
    return Flat(
        FindWhere(c_, {values.data(), {static_cast<int64_t>(values.size())}},
                  {op, number}));
  }
};

PLUCK_TEST_ON_EVERY_CONTEXT(WhereTest);

TEST_P(WhereTest, Comparisons) {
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

TEST_P(WhereTest, DenormalsAreComparedInAnyFloatMode) {
  for (const bool flush : {false, true}) {
    std::optional<FlushToZero> mode;
    if (flush) mode.emplace();
    EXPECT_EQ(Where<float>({0, 1e-44F, 3e-44F}, CompareOp::kGreater, 1e-44F),
              Dims({2}));
  }
}

TEST_P(WhereTest, TheNaNOfFnuzTypesIsInNoRange) {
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

TEST_P(WhereTest, BetweenAndIsNaN) {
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

TEST_P(WhereTest, ASizeThatOverflowsIsRefused) {
  EXPECT_TRUE(Fails(CompressWhere(c_, too_large_, {CompareOp::kLess, 0}),
                    kInvalid, {"overflows"}));
}

}  // namespace
}  // namespace pluck::testing
