// A host's rounding mode and flush-to-zero change no result, and a call leaves
// them as they were.

#include <cfenv>
#include <vector>

#include "pluck/kernels/gather_reduce.h"
#include "pluck/kernels/scatter.h"
#include "pluck/tests/operators/gather_reduce_reference.h"
#include "pluck/tests/operators/scatter_reference.h"
#include "pluck/tests/support/expect.h"
#include "pluck/tests/support/hosts.h"

namespace pluck::testing {
namespace {

// Half of the values are inexact in any sum, and half are denormal.
std::vector<float> AwkwardFloats(size_t count) {
  std::vector<float> values(count);
  for (size_t i = 0; i < count; ++i)
    values[i] = (i % 2 == 0 ? 1 : 1e-40F) * (1 + static_cast<float>(i) / 3001);
  return values;
}

TEST(FloatMode, Scatter) {
  const std::vector<float> values = AwkwardFloats(2050);
  const std::vector<float> reversed(values.rbegin(), values.rend());
  for (const Dims& dims : {Dims{2}, Dims{2048}, Dims{32, 64}}) {
    const auto take = [&](const std::vector<float>& all) {
      return Array::Of<float>(dims, {all.begin(), all.begin() + Product(dims)});
    };
    const Array data = take(values), indices = RandomIndices(dims[0], dims[0]);
    const Array updates = take({reversed.begin() + 1, reversed.end()});
    for (const Reduction reduction :
         {Reduction::kAdd, Reduction::kMul, Reduction::kMin, Reduction::kMax}) {
      const Array expected =
          reference::Scatter(data, indices, updates, 0, {reduction})->array;
      const int rounding =
          reduction == Reduction::kAdd ? FE_UPWARD : FE_TOWARDZERO;
      const FlushToZero flush;
      std::fesetround(rounding);
      const std::vector<bool> before = FloatBehaviour();
      for (const Context& c : EveryContext()) {
        EXPECT_TRUE(
            Gives(Scatter(dims[0] == 2 ? c : Eager(c), data.view(),
                          indices.view(), updates.view(), 0, {reduction}),
                  expected));
        EXPECT_EQ(FloatBehaviour(), before);
      }
      std::fesetround(FE_TONEAREST);
    }
  }
}

TEST(FloatMode, GatherReduce) {
  const std::vector<float> values = AwkwardFloats(40 * 64);
  const Array data = Floats({40, 64}, values), offsets = Ints({0, 7, 40});
  const Array expected = *reference::GatherReduce(
      data, {std::nullopt, offsets, std::nullopt, BagReduction::kMean},
      data.type);
  const FlushToZero flush;
  std::fesetround(FE_UPWARD);
  const std::vector<bool> before = FloatBehaviour();
  for (const Context& c : EveryContext()) {
    EXPECT_TRUE(Gives(GatherReduce(Eager(c), data.view(), std::nullopt,
                                   offsets.view(), {BagReduction::kMean}),
                      expected));
    EXPECT_EQ(FloatBehaviour(), before);
  }
  std::fesetround(FE_TONEAREST);
}

}  // namespace
}  // namespace pluck::testing
