// The rules of Unique in docs/semantics.md, on every target and executor.

#include <cmath>
#include <string>

#include "pluck/dispatch/access.h"
#include "pluck/kernels/unique.h"
#include "pluck/tests/support/fixture.h"
#include "pluck/tests/support/hosts.h"

namespace pluck::testing {
namespace {

class UniqueTest : public OperatorTest {
 protected:
  // The line that the trace has for a call.
  std::string WayFor(const Context& context, const Dims& keys) {
    std::string way;
    const auto found =
        Unique(context.WithTrace([&](const std::string& line) { way = line; }),
               Ints(keys).view(), {/*sorted=*/false});
    EXPECT_TRUE(found.ok() && Array::Read(found->values) == Ints(keys)) << way;
    return way;
  }
};

PLUCK_TEST_ON_EVERY_CONTEXT(UniqueTest);

TEST_P(UniqueTest, SortedOrAsFirstSeen) {
  const Array x = Ints({5, 3, 5, 9});
  const auto sorted = Unique(c_, x.view(), {true, true, true, true});
  ASSERT_TRUE(sorted.ok()) << sorted.status();
  EXPECT_EQ(Array::Read(sorted->values), Ints({3, 5, 9}));
  EXPECT_EQ(Array::Read(sorted->first_indices), Ints({1, 0, 3}));
  EXPECT_EQ(Array::Read(sorted->inverse), Ints({1, 0, 1, 2}));
  EXPECT_EQ(Array::Read(sorted->counts), Ints({1, 2, 1}));
  EXPECT_EQ(Array::Read(Unique(c_, x.view(), {/*sorted=*/false})->values),
            Ints({5, 3, 9}));
}

TEST_P(UniqueTest, NansAreOneValueAndTheFirstZeroKeepsItsBits) {
  EXPECT_EQ(Array::Read(
                Unique(c_, Floats({4}, {NAN, 0, -0.0F, -NAN}).view())->values),
            Floats({2}, {0, NAN}));
  EXPECT_EQ(Array::Read(Unique(c_, Floats({2}, {-0.0F, 0}).view())->values),
            Floats({1}, {-0.0F}));
}

TEST_P(UniqueTest, OneHugeKeyTakesNoHugeTable) {
  CountingAllocator allocator;
  EXPECT_TRUE(Unique(c_.WithAllocator(&allocator),
                     Ints({INT64_MIN, 0, int64_t{1} << 33}).view())
                  .ok());
  EXPECT_LT(allocator.total_bytes(), 1 << 16);
}

TEST_P(UniqueTest, KeysThatCollideAreSorted) {
  Dims multiples(5000);
  for (size_t i = 0; i < multiples.size(); ++i)
    multiples[i] = static_cast<int64_t>(i << 32);
  EXPECT_TRUE(absl::StrContains(WayFor(c_, multiples), "by hashing"));
  // With a single probe, keys with no pattern are sure to collide.
  Dims squares = multiples;
  for (size_t i = 0; i < squares.size(); ++i)
    squares[i] = static_cast<int64_t>(i * i * 1'000'003);
  internal::Tuning tuning = internal::TuningOf(c_);
  tuning.unique_probes = 1;
  EXPECT_TRUE(absl::StrContains(
      WayFor(internal::Access::WithTuning(c_, tuning), squares), "by sorting"));
}

TEST_P(UniqueTest, BadArguments) {
  Dims room(2);
  EXPECT_TRUE(Fails(UniqueInto(c_, v_.view(), {{room.data(), {2}}}), kInvalid,
                    {"the values", "room for 3"}));
  const std::string text;
  EXPECT_TRUE(Fails(Unique(c_, {&text, {1}}), kInvalid, {"string"}));
}

}  // namespace
}  // namespace pluck::testing
