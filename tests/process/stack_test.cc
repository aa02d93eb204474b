// The stack that calls need. docs/hosting.md states these bounds.

#include <pthread.h>

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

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
#include "pluck/tests/support/hosts.h"
#include "pluck/tests/support/placed.h"
#include "pluck/tests/support/registry.h"

namespace pluck::testing {
namespace {

// How much of a thread's stack `call` touches, with the thread's own needs.
int64_t StackOf(std::function<void()> call) {
  constexpr uint8_t kPaint = 0xA5;
  const Pages stack(256 << 10);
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

// Each option and each strided tensor adds frames, and the deepest mixes are
// too rare to be drawn. The bits of a test's `mix` choose among them.
class Mixes : public ::testing::Test {
 protected:
  static constexpr int64_t kPicks = 1100;  // Over two full blocks.

  Mixes() {
    for (size_t i = 0; i < numbers_.size(); i += 14) numbers_[i] = 0;
  }

  // Layout 0 is contiguous, 1 has a stepped last axis, 2 has gaps after that
  // axis, and 3 is transposed.
  static Dims StridesOf(const Dims& shape, int64_t width, int layout) {
    Dims strides(shape.size());
    int64_t stride = layout == 1 ? 2 * width : width;
    for (size_t i = 0; i < shape.size(); ++i) {
      const size_t axis = layout == 3 ? i : shape.size() - 1 - i;
      strides[axis] = stride;
      stride *= shape[axis] + (layout == 2 ? 1 : 0);
    }
    return strides;
  }

  TensorView Input(MLDataType type, const Dims& shape, int layout) const {
    return {type, in_.data(), shape,
            StridesOf(shape, type->BitWidth() / 8, layout)};
  }

  MutableTensorView Output(MLDataType type, const Dims& shape, int layout) {
    return {type, out_.data(), shape,
            StridesOf(shape, type->BitWidth() / 8, layout)};
  }

  // Ones and a few zeros.
  TensorView Indices(const Dims& shape, int layout) const {
    return {TypeOf(ElementType::kInt64), numbers_.data(), shape,
            StridesOf(shape, 8, layout)};
  }

  // Expects every mix of `bits` choices to succeed within the bound.
  // call(context, choose) takes its choices from choose(bits).
  template <typename Call>
  static void ExpectAllFit(int bits, const Call& call) {
    const Context contexts[] = {
        Context(), Eager(Context().WithExecutor(BackwardsExecutor()))};
    int64_t deepest = 0;
    int worst = 0;
    for (int mix = 0; mix < 2 << bits; ++mix) {
      int rest = mix / 2;
      const auto choose = [&](int count) {
        return std::exchange(rest, rest >> count) % (1 << count);
      };
      absl::Status status;
      const int64_t depth =
          StackOf([&] { status = call(contexts[mix % 2], choose); });
      ASSERT_TRUE(status.ok()) << "mix " << mix << ": " << status;
      if (depth > deepest) worst = mix;
      deepest = std::max(deepest, depth);
    }
    EXPECT_LE(deepest, 64 << 10) << "mix " << worst;
  }

  const MLDataType float_ = TypeOf(ElementType::kFloat);
  const MLDataType half_ = TypeOf(ElementType::kFloat16);

 private:
  const std::vector<float> in_ = std::vector<float>(1 << 22);
  std::vector<float> out_ = std::vector<float>(1 << 22);
  Dims numbers_ = Dims(1 << 20, 1);
};

TEST_F(Mixes, OfGatherReduceFitIn64KiB) {
  const Array blocks(TypeOf(ElementType::kUInt8), {2, 32 * 18});
  const QuantizedTable table =
      *QuantizedTable::FromGgml(blocks.view(), GgmlType::kQ4_0);
  ExpectAllFit(9, [&](const Context& c, const auto& choose) {
    const Dims picks = {kPicks / 4, 4};
    const TensorView indices = Indices(picks, choose(1));
    GatherReduceOptions options;
    if (choose(1)) options.weights = Input(float_, picks, 1);
    if (choose(1)) options.padding_index = 0;
    options.result_type = choose(1) ? half_ : float_;
    const int source = choose(2);
    const int64_t inner = choose(1) ? 32 : 1;
    const int layout = choose(2);
    if (source == 2) {
      return GatherReduceInto(
          c, table, indices, std::nullopt,
          Output(options.result_type, {picks[0], 1024}, layout), options);
    }
    return GatherReduceInto(
        c, Input(float_, {2, 32, inner}, source), indices, std::nullopt,
        Output(options.result_type, {picks[0], 32, inner}, layout), options);
  });
}

TEST_F(Mixes, OfScatterFitIn64KiB) {
  ExpectAllFit(12, [&](const Context& c, const auto& choose) {
    const int axis = choose(1);
    const int64_t picks = axis == 0 ? 2 * kPicks : 120;
    const Dims row = choose(1) ? Dims{14, 14} : Dims{2, 1};
    const auto shape = [&](int64_t length) {
      return axis == 0 ? Dims{length, row[0], row[1]}
                       : Dims{5, length, row[0], row[1]};
    };
    ScatterOptions options;
    const int kind = choose(2);
    options.reduction = kind == 0   ? Reduction::kNone
                        : kind == 1 ? Reduction::kMean
                                    : Reduction::kAdd;
    if (kind == 3) options.weights = Input(float_, {picks}, 1);
    options.include_self = kind == 0 || choose(1);
    if (choose(1)) options.padding_index = 0;
    const TensorView indices = Indices({picks}, choose(1));
    if (choose(1)) options.update_indices = indices;
    // These are the largest destinations that are copied to the stack.
    const int64_t elements = options.update_indices && axis == 0 ? 1024 : 4096;
    const MutableTensorView data =
        Output(float_, shape(elements / row[0] / row[1] / (axis == 0 ? 1 : 5)),
               choose(2));
    return ScatterInPlace(c, data, indices,
                          Input(float_, shape(picks), choose(2)), axis,
                          options);
  });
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
