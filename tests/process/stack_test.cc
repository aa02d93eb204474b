// The stack that calls need. docs/hosting.md states these bounds.

#include <pthread.h>

#include <algorithm>
#include <functional>

#include "pluck/kernels/boolean_mask.h"
#include "pluck/kernels/compress.h"
#include "pluck/kernels/count_along.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/gather_dequantize.h"
#include "pluck/kernels/gather_elements.h"
#include "pluck/kernels/gather_nd.h"
#include "pluck/kernels/gather_reduce.h"
#include "pluck/kernels/masked_scatter.h"
#include "pluck/kernels/scatter.h"
#include "pluck/kernels/scatter_elements.h"
#include "pluck/kernels/scatter_nd.h"
#include "pluck/kernels/where.h"
#include "pluck/tests/support/expect.h"
#include "pluck/tests/support/placed.h"
#include "pluck/tests/support/registry.h"

namespace pluck::testing {
namespace {

// How much of a thread's stack `call` touches, with the thread's own needs.
int64_t StackOf(std::function<void()> call) {
  constexpr uint8_t kPaint = 0xA5;
  const Pages stack(1 << 20);
  std::fill(stack.begin(), stack.end(), kPaint);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, stack.begin(),
                        stack.end() - stack.begin());
  const auto run = [](void* held) -> void* {
    (*static_cast<decltype(call)*>(held))();
    return nullptr;
  };
  pthread_t thread;
  EXPECT_EQ(pthread_create(&thread, &attributes, run, &call), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return stack.end() -
         std::find_if(stack.begin(), stack.end(),
                      [](uint8_t byte) { return byte != kPaint; });
}

TEST(Stack, AnyCallFitsIn64KiB) {
  std::vector<Context> contexts;
  for (const Target target : Target::Supported())
    contexts.push_back(Context().WithTarget(target));
  const auto random_calls = [&] {
    EXPECT_EQ(CheckEveryOperator(0, 150, contexts), "");
  };
  EXPECT_LE(StackOf(random_calls), 64 << 10);

  // Arrays on the stack are longest when blocks and batches are full.
  const Array ones = Ints(Dims(1 << 17, 1));
  const auto view = [&](const TensorShape& shape, const Dims& strides) {
    return TensorView(ones.type, ones.bytes.data(), shape, strides);
  };
  const auto full_blocks = [&] {
    for (const Context& c : contexts) {
      EXPECT_TRUE(
          NonZero(c, view({16, 16, 256}, {}), {Layout::kCountByRank}).ok());
      EXPECT_TRUE(
          Gather(c, view({64, 64, 3}, {8, 512, 32768}), view({256}, {16}), 1)
              .ok());
      EXPECT_TRUE(
          Gather(c, view({64, 64, 3}, {6000, 80, 24}), view({511}, {16}), 1)
              .ok());
      EXPECT_TRUE(
          Compress(c, view({256, 256}, {16, 2048}), view({256, 256}, {})).ok());
      EXPECT_TRUE(GatherReduce(c, view({2, 64, 64}, {8, 16, 2048}),
                               view({600, 3}, {8, 4800}), std::nullopt,
                               {BagReduction::kSum, view({600, 3}, {16, 0}), 0})
                      .ok());
    }
  };
  EXPECT_LE(StackOf(full_blocks), 64 << 10);
}

TEST(Stack, ATinyCallOfEveryOperatorKeepsItsBound) {
  const Array x = CallInput(8);
  for (const Operator& op : Operators()) {
    const auto tiny_call = [&] {
      for (const Target target : Target::Supported())
        EXPECT_TRUE(
            op.call(Context().WithTarget(target), x.view(), x.view()).ok())
            << op.name;
    };
    EXPECT_LE(StackOf(tiny_call), op.tiny_stack_bytes) << op.name;
  }
}

TEST(Stack, TinyStridedCallsFitIn32KiB) {
  const Array ones = Ints(Dims(256, 1));
  const auto view = [&](const TensorShape& shape, const Dims& strides) {
    return TensorView(ones.type, ones.bytes.data(), shape, strides);
  };
  const TensorView views[] = {view({2, 3, 2}, {}), view({2, 3, 2}, {8, 16, 48}),
                              view({2, 3, 2}, {200, 48, 16}),
                              view({2, 3, 2}, {0, 8, 0})};
  const auto tiny_calls = [&] {
    for (const Target target : Target::Supported()) {
      const Context c = Context().WithTarget(target);
      for (const TensorView& x : views) {
        for (const Layout layout :
             {Layout::kRankByCount, Layout::kCountByRank}) {
          EXPECT_TRUE(FindWhere(c, x, {CompareOp::kLess, 2}, {layout}).ok());
        }
        EXPECT_TRUE(CountNonZero(c, x).ok());
        for (const int64_t axis : {0, 2})
          EXPECT_TRUE(CountNonZeroAlong(c, x, {axis}).ok());
        EXPECT_TRUE(BooleanMask(c, x, view({2}, {16})).ok());
        for (const TensorView& picks : views) {
          EXPECT_TRUE(Compress(c, x, picks).ok());
          EXPECT_TRUE(GatherND(c, x, picks).ok());
          for (const int64_t axis : {0, 1, 2}) {
            EXPECT_TRUE(Gather(c, x, picks, axis).ok());
            EXPECT_TRUE(GatherElements(c, x, picks, axis).ok());
            EXPECT_TRUE(Compress(c, x, view({2}, {16}), axis).ok());
          }
        }
      }
    }
  };
  EXPECT_LE(StackOf(tiny_calls), 32 << 10);

  const TensorView one = view({}, {});
  const auto tiny_scatters = [&] {
    for (const Target target : Target::Supported()) {
      const Context c = Context().WithTarget(target);
      for (const TensorView& x : views) {
        for (const TensorView& picks : views) {
          EXPECT_TRUE(MaskedScatter(c, x, picks, view({12}, {16})).ok());
          EXPECT_TRUE(MaskedScatter(c, x, view({2}, {16}), picks).ok());
          for (const ScatterOptions& options :
               {ScatterOptions(), {Reduction::kAdd, ScatterMode::kDrop}}) {
            EXPECT_TRUE(ScatterND(c, x, picks, one, options).ok());
            EXPECT_TRUE(Scatter(c, x, view({2}, {16}), picks, 0, options).ok());
            for (const int64_t axis : {0, 1, 2}) {
              EXPECT_TRUE(Scatter(c, x, picks, one, axis, options).ok());
              EXPECT_TRUE(ScatterElements(c, x, picks, x, axis, options).ok());
            }
          }
        }
      }
    }
  };
  EXPECT_LE(StackOf(tiny_scatters), 32 << 10);
}

TEST(Stack, TinyStridedLookupsFitIn40KiB) {
  const Array ones = Ints(Dims(256, 1));
  const auto view = [&](const Dims& strides) {
    return TensorView(ones.type, ones.bytes.data(), {2, 3, 2}, strides);
  };
  const TensorView views[] = {view({}), view({8, 16, 48}), view({200, 48, 16}),
                              view({0, 8, 0})};
  const Array rows(TypeOf(ElementType::kUInt8), {2, 18});
  const QuantizedTable table =
      *QuantizedTable::FromGgml(rows.view(), GgmlType::kQ4_0);
  const auto tiny_lookups = [&] {
    for (const Target target : Target::Supported()) {
      const Context c = Context().WithTarget(target);
      for (const TensorView& picks : views) {
        EXPECT_TRUE(GatherDequantize(c, table, picks).ok());
        EXPECT_TRUE(GatherReduce(c, table, picks).ok());
        for (const TensorView& x : views)
          EXPECT_TRUE(GatherReduce(c, x, picks, std::nullopt,
                                   {BagReduction::kSum, picks, 0})
                          .ok());
      }
    }
  };
  EXPECT_LE(StackOf(tiny_lookups), 40 << 10);
}

}  // namespace
}  // namespace pluck::testing
