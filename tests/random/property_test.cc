// Properties: RapidCheck supplies and shrinks the bytes that inputs are drawn
// from.

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <string>

#include "gtest/gtest.h"
#include "pluck/dispatch/access.h"
#include "pluck/dispatch/tbb_context.h"
#include "pluck/kernels/compress.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/gather_nd.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/tests/support/draw.h"
#include "pluck/tests/support/hosts.h"
#include "pluck/tests/support/registry.h"
#include "pluck/tests/support/seed.h"
#include "pluck/tests/support/strategies.h"
#include "rapidcheck/gtest.h"

namespace pluck::testing {
namespace {

// RapidCheck takes its seed only from RC_PARAMS. A value that the user has set
// stands.
[[maybe_unused]] const int kSetSeed = setenv(
    "RC_PARAMS", ("seed=" + std::to_string(Seed())).c_str(), /*overwrite=*/0);

StrategyLog& Log() {
  static auto& log = *new StrategyLog;
  return log;
}

const std::vector<Context>& Contexts() {
  static const auto& contexts = *[] {
    std::vector<Context> all = EveryContext();
    for (const Target target : Target::Supported())
      all.push_back(TbbContext().WithTarget(target));
    return new std::vector(Log().Watch(all));
  }();
  return contexts;
}

std::vector<uint8_t> Bytes() {
  return *rc::gen::container<std::vector<uint8_t>>(
      kCaseBytes,
      rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint8_t>()));
}

TEST(Reference, EveryOperatorAgrees) {
  for (const Operator& op : Operators()) {
    EXPECT_TRUE(rc::check(op.name, [&] {
      RC_ASSERT(op.check(Draw(Bytes()), Contexts()).failure == "");
    })) << op.name;
  }
}

// The test above reaches most strategies. The rarest take further cases.
TEST(Reference, EveryStrategyIsReachedOnEveryTarget) {
  EXPECT_EQ(Log().ReachTheRest(), "");
}

// Data and a mask of one shape, and every context with one random tuning.
struct Sample {
  Sample() : bytes(Bytes()), draw(bytes) {
    const internal::Tuning tuning =
        draw.Tuning().value_or(internal::DefaultTuning());
    for (const Context& context : Contexts())
      contexts.push_back(internal::Access::WithTuning(context, tuning));
    const int64_t rank = draw.Between(1, 5);
    data =
        draw.Data(TypeOf(draw.OneOf({ElementType::kUInt8, ElementType::kFloat,
                                     ElementType::kComplex128})),
                  draw.Shape(rank, 2000));
    mask = draw.Mask(DataType::GetType<bool>(), data.dims);
  }

  std::vector<uint8_t> bytes;
  Draw draw;
  std::vector<Context> contexts;
  Array data;
  Array mask;
};

RC_GTEST_PROP(Law, GatheringByNonZeroIsCompress, ()) {
  const Sample s;
  for (const Context& c : s.contexts) {
    const Tensor at = *NonZero(c, s.mask.view(), {Layout::kCountByRank});
    RC_ASSERT(Array::Read(*GatherND(c, s.data.view(), at)) ==
              Array::Read(*Compress(c, s.data.view(), s.mask.view())));
  }
}

RC_GTEST_PROP(Law, TheLayoutsAreTransposes, ()) {
  const Sample s;
  for (const Context& c : s.contexts) {
    const Tensor onnx = *NonZero(c, s.mask.view());
    const Tensor torch = *NonZero(c, s.mask.view(), {Layout::kCountByRank});
    const int64_t rank = onnx.shape()[0], count = onnx.shape()[1];
    RC_ASSERT(torch.shape() == TensorShape({count, rank}));
    const auto a = *onnx.As<int64_t>(), b = *torch.As<int64_t>();
    int64_t differences = 0;
    for (int64_t i = 0; i < rank * count; ++i)
      differences += a[i] != b[i % count * rank + i / count] ? 1 : 0;
    RC_ASSERT(differences == 0);
  }
}

RC_GTEST_PROP(Law, APermutationAndItsInverseCancel, ()) {
  Sample s;
  const int64_t axis = s.draw.Below(static_cast<int64_t>(s.data.dims.size()));
  const int64_t size = s.data.dims[axis];
  Dims forth(size), back(size);
  std::iota(forth.begin(), forth.end(), 0);
  std::shuffle(forth.begin(), forth.end(),
               std::minstd_rand(s.draw.Below(1000)));
  for (int64_t i = 0; i < size; ++i) back[forth[i]] = i;
  for (const Context& c : s.contexts) {
    const Tensor shuffled =
        *Gather(c, s.data.view(), {forth.data(), {size}}, axis);
    RC_ASSERT(Array::Read(*Gather(c, shuffled, {back.data(), {size}}, axis)) ==
              s.data);
  }
}

}  // namespace
}  // namespace pluck::testing
