// Properties: RapidCheck supplies and shrinks the bytes that inputs are drawn
// from.

#include <algorithm>
#include <numeric>

#include "gtest/gtest.h"
#include "pluck/dispatch/access.h"
#include "pluck/dispatch/tbb_context.h"
#include "pluck/kernels/compress.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/gather_nd.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/tests/support/cases.h"
#include "pluck/tests/support/draw.h"
#include "pluck/tests/support/hosts.h"
#include "pluck/tests/support/strategies.h"
#include "rapidcheck/gtest.h"

namespace pluck::testing {
namespace {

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

void AgreesWithTheReference(Operator op) {
  RC_ASSERT(CheckCase(op, Bytes(), Contexts()) == "");
}

RC_GTEST_PROP(Reference, Gather, ()) {
  AgreesWithTheReference(Operator::kGather);
}
RC_GTEST_PROP(Reference, GatherElements, ()) {
  AgreesWithTheReference(Operator::kGatherElements);
}
RC_GTEST_PROP(Reference, GatherND, ()) {
  AgreesWithTheReference(Operator::kGatherND);
}
RC_GTEST_PROP(Reference, Compress, ()) {
  AgreesWithTheReference(Operator::kCompress);
}
RC_GTEST_PROP(Reference, NonZero, ()) {
  AgreesWithTheReference(Operator::kNonZero);
}
RC_GTEST_PROP(Reference, Where, ()) {
  AgreesWithTheReference(Operator::kWhere);
}
RC_GTEST_PROP(Reference, Scatter, ()) {
  AgreesWithTheReference(Operator::kScatter);
}
RC_GTEST_PROP(Reference, ScatterElements, ()) {
  AgreesWithTheReference(Operator::kScatterElements);
}
RC_GTEST_PROP(Reference, ScatterND, ()) {
  AgreesWithTheReference(Operator::kScatterND);
}
RC_GTEST_PROP(Reference, MaskedScatter, ()) {
  AgreesWithTheReference(Operator::kMaskedScatter);
}
RC_GTEST_PROP(Reference, GatherReduce, ()) {
  AgreesWithTheReference(Operator::kGatherReduce);
}
RC_GTEST_PROP(Reference, GatherDequantize, ()) {
  AgreesWithTheReference(Operator::kGatherDequantize);
}
RC_GTEST_PROP(Reference, BooleanMask, ()) {
  AgreesWithTheReference(Operator::kBooleanMask);
}
RC_GTEST_PROP(Reference, Scans, ()) {
  AgreesWithTheReference(Operator::kScans);
}
RC_GTEST_PROP(Reference, CountAlong, ()) {
  AgreesWithTheReference(Operator::kCountAlong);
}
RC_GTEST_PROP(Law, SparseAndBackIsTheSame, ()) {
  AgreesWithTheReference(Operator::kSparse);
}
RC_GTEST_PROP(Law, TheInferredShapeIsTheRealOne, ()) {
  AgreesWithTheReference(Operator::kArbitraryArguments);
}

// The properties above reach most; the rarest take further cases.
TEST(Reference, EveryStrategyIsReachedOnEveryTarget) {
  EXPECT_EQ(Log().ReachTheRest(), "");
}

// Data and a mask of one shape, and every context with one random tuning.
struct Sample {
  Sample() : bytes(Bytes()), draw(bytes) {
    const internal::Tuning tuning = draw.Tuning();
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
