// Every size and misalignment against a guard page, for each kind of loop. The
// random cases have guard pages too; these leave nothing to chance.

#include <algorithm>
#include <functional>
#include <string>

#include "absl/strings/match.h"
#include "pluck/dispatch/access.h"
#include "pluck/kernels/compress.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/gather_elements.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/tests/operators/compress_reference.h"
#include "pluck/tests/operators/gather_elements_reference.h"
#include "pluck/tests/operators/gather_reference.h"
#include "pluck/tests/operators/nonzero_reference.h"
#include "pluck/tests/support/expect.h"
#include "pluck/tests/support/hosts.h"
#include "pluck/tests/support/placed.h"

namespace pluck::testing {
namespace {

using Into =
    std::function<absl::Status(const Context&, const TensorView&,
                               const TensorView&, const MutableTensorView&)>;

// Three contexts for each target. One has the shipped tuning. Two cut the work
// into tasks that run backwards: one of them shuffles and compresses vectors,
// and the other prefetches and streams.
std::vector<Context> Strategies() {
  std::vector<Context> contexts;
  for (const Target target : Target::Supported()) {
    const Context plain = Context().WithTarget(target);
    const Context eager = Eager(plain.WithExecutor(BackwardsExecutor()));
    internal::Tuning shuffling = internal::Access::TuningOf(eager),
                     streaming = shuffling;
    streaming.staged_stream_min_bytes = 0;
    shuffling.compress_decoder = shuffling.permute_min_slabs = 1;
    streaming.stream_min_bytes = streaming.prefetch_min_bytes =
        streaming.compress_decoder = 0;
    contexts.insert(contexts.end(),
                    {plain, internal::Access::WithTuning(eager, shuffling),
                     internal::Access::WithTuning(eager, streaming)});
  }
  return contexts;
}

Array Pattern(const Dims& dims, uint8_t modulus,
              MLDataType type = DataType::GetType<uint8_t>()) {
  Array array(type, dims);
  for (size_t i = 0; i < array.bytes.size(); ++i)
    array.bytes[i] = (i * 7 + i / 5 + 1) % modulus;
  return array;
}

void ExpectExact(const Array& a, const Array& b, const Array& expected,
                 size_t gap, const Into& into, const Dims& strides = {}) {
  static const std::vector<Context> contexts = Strategies();
  for (const bool at_end : {false, true}) {
    const Placed x(a, {at_end, gap, strides}), y(b, {at_end, gap}),
        out(expected, {at_end, gap});
    for (const Context& context : contexts) {
      std::memset(out.mutable_view().data(), 0xEE, expected.bytes.size());
      ASSERT_TRUE(into(context, x.view(), y.view(), out.mutable_view()).ok());
      ASSERT_TRUE(Array::Read(out.view()) == expected &&
                  out.SurroundingsIntact())
          << a << " by " << b << " on " << context.target().name() << ", gap "
          << gap;
    }
  }
}

void ExpectGather(const Array& data, const Array& indices, int64_t axis,
                  size_t gap = 0, const Dims& strides = {}) {
  ExpectExact(
      data, indices, *reference::Gather(data, indices, axis), gap,
      [&](const auto& c, const auto& a, const auto& b, const auto& out) {
        return GatherInto(c, a, b, axis, out);
      },
      strides);
}

void ExpectMasks(const Dims& dims, MLDataType type, size_t gap = 0) {
  const Array data = Pattern(dims, 251, type), mask = Pattern(dims, 3);
  ExpectExact(data, mask, *reference::Compress(data, mask, std::nullopt), gap,
              [](const auto& c, const auto& a, const auto& b, const auto& out) {
                return CompressInto(c, a, b, std::nullopt, out);
              });
  for (const Layout layout : {Layout::kRankByCount, Layout::kCountByRank}) {
    ExpectExact(
        data, mask, reference::NonZero(data, {layout}), gap,
        [&](const auto& c, const auto& a, const auto&, const auto& out) {
          return NonZeroInto(c, a, out, {layout}).status();
        });
  }
}

TEST(Bounds, EveryRowSize) {
  for (int64_t row = 1; row <= 600; row += row < 200 ? 1 : 37)
    ExpectGather(Pattern({5, row}, 251), Pattern({37}, 5), 0);
}

TEST(Bounds, EveryLookedUpRowSize) {
  for (const int64_t row : {1, 2, 4, 8, 12, 16, 2048}) {
    for (int64_t count = 17; count <= 48; ++count)
      ExpectGather(Pattern({5, row}, 251), Ints(Dims(count, count % 5)), 0);
  }
}

TEST(Bounds, ALongLookupMayEndAtANegativeIndex) {
  Dims rising(9000);
  for (size_t i = 0; i < rising.size(); ++i)
    rising[i] = static_cast<int64_t>(i / 3);
  for (const int64_t late : {2999, 0, -1}) {
    rising.back() = late;
    ExpectGather(Pattern({3000, 4}, 251), Ints(rising), 0);
  }
}

TEST(Bounds, TasksStartInsideALineOfIndices) {
  const Array data = Pattern({21, 100}, 251);
  const Array indices = Ints({21, 100}, Dims(2100, 99));
  ExpectExact(data, indices, *reference::GatherElements(data, indices, 1), 0,
              [](const auto& c, const auto& a, const auto& b, const auto& out) {
                return GatherElementsInto(c, a, b, 1, out);
              });
}

// Runs each task on a zeroed output, and counts the tasks that change each
// byte.
struct WriterCounter final : Executor {
  void ParallelFor(size_t count,
                   absl::FunctionRef<void(size_t)> task) override {
    for (size_t i = 0; i < count; ++i) {
      std::fill(out.begin(), out.end(), 0);
      task(i);
      for (size_t at = 0; at < out.size(); ++at)
        writers[at] += out[at] != 0 ? 1 : 0;
    }
  }
  size_t Concurrency() const override { return 4; }

  std::vector<uint8_t> out = std::vector<uint8_t>(3003);
  std::vector<int> writers = std::vector<int>(3003);
};

TEST(Bounds, TasksShareNoByteOfAPackedOutput) {
  const std::vector<uint8_t> ones(3003, 0xFF);
  const MLDataType type = DataType::GetType<UInt4x2>();
  for (const int64_t row : {1, 3, 3003}) {
    WriterCounter counter;
    const Array indices = Ints(Dims(6006 / row, 1));
    EXPECT_TRUE(GatherInto(Eager(Context().WithExecutor(&counter)),
                           {type, ones.data(), {2, row}}, indices.view(), 0,
                           {type, counter.out.data(), {6006 / row, row}})
                    .ok());
    EXPECT_EQ(counter.writers, std::vector<int>(3003, 1));
  }
}

TEST(Bounds, EverySmallSlab) {
  for (int64_t slab = 1; slab <= 40; ++slab) {
    for (const int64_t picks : {1, 3, 17})
      ExpectGather(Pattern({70 + slab, slab}, 251), Pattern({picks}, slab), 1);
  }
}

TEST(Bounds, EverySlabInRegisters) {
  for (int64_t slab = 1; slab <= 256; slab += 1 + slab / 8) {
    for (const int64_t picks : {33, 65, 600})
      ExpectGather(Pattern({67, slab}, 251),
                   Pattern({picks}, std::min<int64_t>(slab, 255)), 1, 0,
                   {slab + slab % 3, 1});
  }
}

TEST(Bounds, EveryTableInRegisters) {
  for (int64_t rows = 1; rows <= 255; rows += 1 + rows / 8) {
    for (const int64_t row : {1, 2, 4})
      ExpectGather(Pattern({rows, row}, 251), Pattern({700 + rows}, rows), 0);
  }
}

TEST(Bounds, EveryStridedLineAndTile) {
  using E = ElementType;
  for (const E type : {E::kUInt8, E::kInt16, E::kInt32, E::kInt64}) {
    for (int64_t size = 1; size <= 70; size += 1 + size / 16) {
      const Array data = Pattern({2, size, 71 - size}, 251, TypeOf(type));
      const int64_t all = size * (71 - size);
      for (const Dims& strides : {Dims{all, 1, size}, Dims{all, 71 - size, -1},
                                  Dims{2 * all, 2 * (71 - size), 2}}) {
        ExpectGather(data, Ints({1, 0}), 0, 0, strides);
        // So many picks that the data is made contiguous in the output.
        ExpectGather(data, Ints({1, 0, 0, 1, 1, 0, 1}), 0, 0, strides);
        ExpectGather(data, Pattern({19}, 71 - size), 2, 0, strides);
      }
    }
  }
}

TEST(Bounds, EveryMaskLength) {
  using E = ElementType;
  for (int64_t length = 1; length <= 140; ++length) {
    const E types[] = {E::kUInt8, E::kInt16, E::kInt32, E::kInt64,
                       E::kComplex128};
    ExpectMasks({3, length}, TypeOf(types[length % 5]));
  }
}

TEST(Bounds, EveryMisalignment) {
  for (size_t gap = 0; gap < 64; ++gap) {
    for (const int64_t row : {4, 48, 520})
      ExpectGather(Pattern({5, row}, 251),
                   Array::Of<int32_t>(
                       {40}, std::vector<int32_t>(40, gap % 2 == 0 ? 0 : -1)),
                   0, gap);
    ExpectMasks({5, 80}, DataType::GetType<int32_t>(), gap);
  }
}

// Coordinates are worked out in 16 bits, which these dimensions strain.
TEST(Bounds, LongDimensions) {
  for (const int64_t dim : {16383, 16384, 16385, 32769, 60000, 65537}) {
    for (const Dims& dims : {Dims{3, dim}, Dims{2, dim, 2}}) {
      Array x(DataType::GetType<uint8_t>(), dims);
      for (size_t i = 0; i < x.bytes.size(); i += 5) x.bytes[i] = 1;
      const Array expected = reference::NonZero(x);
      for (const Target target : Target::Supported())
        EXPECT_TRUE(
            Gives(NonZero(Context().WithTarget(target), x.view()), expected));
    }
  }
}

// No drawn case is large enough to cross these two thresholds. The test uses
// the tuning's generic values, because some CPUs never stream by default.
TEST(Bounds, OutputsJustLargeEnoughToStream) {
  const internal::Tuning tuning;
  std::string trace;
  const Context context =
      internal::Access::WithTuning(Context(), tuning)
          .WithExecutor(ThreadExecutor(2))
          .WithTrace([&](const std::string& line) { trace = line; });
  const auto gather = [&](int64_t row, int64_t bytes) {
    const Array data = Pattern({5, row}, 251),
                indices = Pattern({bytes / row + 1}, 5);
    return Gives(Gather(context, data.view(), indices.view()),
                 *reference::Gather(data, indices, 0));
  };
  EXPECT_TRUE(gather(1000, tuning.stream_min_bytes));
  EXPECT_TRUE(absl::StrContains(trace, "streamed stores")) << trace;
  EXPECT_TRUE(gather(16, tuning.staged_stream_min_bytes));
  EXPECT_TRUE(absl::StrContains(trace, "staged stores")) << trace;

  const Array mask = Pattern({tuning.stream_min_bytes / 16 / 900, 1000}, 251);
  EXPECT_TRUE(Gives(NonZero(context, mask.view()), reference::NonZero(mask)));
  EXPECT_TRUE(absl::StrContains(trace, "streamed stores")) << trace;
}

}  // namespace
}  // namespace pluck::testing
