// Hosts whose allocator counts the scratch, or fails.

#include <algorithm>

#include "pluck/kernels/gather.h"
#include "pluck/kernels/masked_scatter.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/kernels/scatter.h"
#include "pluck/kernels/scatter_elements.h"
#include "pluck/kernels/scatter_nd.h"
#include "pluck/tests/operators/scatter_reference.h"
#include "pluck/tests/support/expect.h"
#include "pluck/tests/support/hosts.h"
#include "pluck/tests/support/placed.h"
#include "pluck/tests/support/registry.h"

namespace pluck::testing {
namespace {

constexpr int64_t kInputSize = 20000;

void FailEachAllocationInTurn(const Operator& op, const Context& context,
                              const Array& x) {
  SCOPED_TRACE(op.name);
  const Array expected =
      Array::Read(op.call(context, x.view(), x.view()).value());
  for (int successes = 0;; ++successes) {
    CountingAllocator allocator(successes);
    bool is_done = false;
    {
      const absl::StatusOr<Tensor> result =
          op.call(context.WithAllocator(&allocator), x.view(), x.view());
      is_done = result.ok() && successes > 0;
      ASSERT_TRUE(
          is_done ? Gives(result, expected)
                  : Fails(result, kExhausted, {"cannot allocate", "bytes"}));
    }
    EXPECT_EQ(allocator.live_bytes(), 0);
    if (is_done) return;
  }
}

TEST(Allocators, EachAllocationOfEveryOperatorFailsInTurn) {
  const Context tasks = Eager(Context().WithExecutor(ShufflingExecutor()));
  for (const int64_t size : {int64_t{8}, kInputSize}) {
    for (const Operator& op : Operators()) {
      FailEachAllocationInTurn(op, Context(), CallInput(size));
      FailEachAllocationInTurn(op, tasks, CallInput(size));
    }
  }
  const auto wrap = [](const Context& c, const TensorView& data,
                       const TensorView& indices) {
    return Gather(c, data, indices, 0, {0, IndexMode::kWrap});
  };
  FailEachAllocationInTurn({"Gather that wraps", nullptr, wrap}, Context(),
                           CallInput(kInputSize));
}

TEST(Allocators, GatherIntoTakesNoScratchEvenWhereGatherDoes) {
  const Array x = CallInput(kInputSize), indices = Ints(Dims(1000, 7));
  const TensorView transposed(x.type, x.bytes.data(), {100, 200}, {8, 800});
  CountingAllocator allocator;
  const Context context = Context().WithAllocator(&allocator);
  const Placed out(Array(x.type, {1000, 200}));
  EXPECT_TRUE(
      GatherInto(context, transposed, indices.view(), 0, out.mutable_view())
          .ok());
  EXPECT_EQ(allocator.total_bytes(), 0);
  EXPECT_TRUE(Gives(Gather(context, transposed, indices.view()),
                    Array::Read(out.view())));
  EXPECT_EQ(allocator.total_bytes(), (1000 * 200 + kInputSize) * 8);
  EXPECT_EQ(allocator.live_bytes(), 0);
}

TEST(Allocators, ScratchThatOnlySavesTimeIsNotNeeded) {
  const Array x = CallInput(kInputSize), indices = Ints(Dims(1000, 7));
  const TensorView transposed(x.type, x.bytes.data(), {100, 200}, {8, 800});
  CountingAllocator roomy, only_the_result(1), only_a_bitmap(1);
  EXPECT_TRUE(Gives(
      Gather(Context().WithAllocator(&only_the_result), transposed,
             indices.view()),
      Array::Read(Gather(Context(), transposed, indices.view())->view())));
  const auto scan =
      ScanNonZero(Context().WithAllocator(&only_a_bitmap), transposed);
  ASSERT_TRUE(scan.ok());
  EXPECT_EQ(scan->count(),
            ScanNonZero(Context().WithAllocator(&roomy), transposed)->count());
  EXPECT_GT(roomy.total_bytes(), only_a_bitmap.total_bytes());
}

TEST(Allocators, ScratchIsOneBitAnElementAndTheCounts) {
  const Array x = CallInput(kInputSize);
  const Placed out(x);
  CountingAllocator allocator;
  const Context context = Context().WithAllocator(&allocator);
  EXPECT_TRUE(
      GatherInto(context, x.view(), x.view(), 0, out.mutable_view()).ok());
  EXPECT_TRUE(CountNonZero(context, x.view()).ok());
  EXPECT_EQ(allocator.total_bytes(), 0);
  EXPECT_TRUE(ScanNonZero(context, x.view()).ok());
  EXPECT_LE(allocator.total_bytes(), kInputSize / 8 + 32);
}

// The table is larger than the cache, so many threads partition the updates.
class ScatterScratch : public ::testing::Test {
 protected:
  static constexpr int64_t kRows = 1 << 19;
  static constexpr int64_t kPicks = 100000;

  // The most scratch that any of the three scatters by indices takes.
  int64_t Most(const Context& context, int64_t successes = INT64_MAX) const {
    const TensorView at = indices_.view();
    const TensorView tuples(at.type(), at.data(), {kPicks, 1});
    int64_t most = 0;
    for (int op = 0; op < 3; ++op) {
      CountingAllocator allocator(successes);
      const Context c = context.WithAllocator(&allocator);
      const Placed placed(data_);
      const MutableTensorView out = placed.mutable_view();
      const absl::Status status =
          op == 0 ? ScatterInPlace(c, out, at, at, 0, {Reduction::kAdd})
          : op == 1
              ? ScatterElementsInPlace(c, out, at, at, 0, {Reduction::kAdd})
              : ScatterNDInPlace(c, out, tuples, at, {Reduction::kAdd});
      EXPECT_TRUE(status.ok()) << status;
      EXPECT_EQ(Array::Read(out), expected_);
      EXPECT_EQ(allocator.live_bytes(), 0);
      most = std::max(most, allocator.total_bytes());
    }
    return most;
  }

  const Array data_ = Array(TypeOf(ElementType::kInt64), {kRows});
  const Array indices_ = RandomIndices(kPicks, kRows);
  const Array expected_ =
      reference::Scatter(data_, indices_, indices_, 0, {Reduction::kAdd})
          ->array;
  const Context threads_ = Eager(Context().WithExecutor(ThreadExecutor(8)));
};

TEST_F(ScatterScratch, IsNoneWhenSerial) { EXPECT_EQ(Most(Context()), 0); }

TEST_F(ScatterScratch, IsAtMost16BytesAnIndex) {
  const int64_t most = Most(threads_);
  EXPECT_GT(most, 0) << "This input no longer tests anything.";
  EXPECT_LE(most, 16 * kPicks + 4096);
}

TEST_F(ScatterScratch, IsNotNeeded) { EXPECT_EQ(Most(threads_, 0), 0); }

TEST_F(ScatterScratch, FollowsTheIndicesThatAreStored) {
  CountingAllocator allocator;
  const Placed out(data_);
  const TensorView at(indices_.type, indices_.bytes.data(), {500, 200}, {0, 8});
  EXPECT_TRUE(ScatterInPlace(threads_.WithAllocator(&allocator),
                             out.mutable_view(), at, at, 0, {Reduction::kAdd})
                  .ok());
  EXPECT_LE(allocator.total_bytes(), 16 * 200 + 4096);
}

TEST_F(ScatterScratch, IsOneBitForEachElementOfAMask) {
  const Array mask = RandomIndices(kRows, 2), one = Ints({1});
  const TensorView transposed(mask.type, mask.bytes.data(), {512, 1024},
                              {8, 4096});
  for (const Context& c :
       {Context(), Context().WithExecutor(ThreadExecutor(2))}) {
    for (const TensorView& hits : {mask.view(), transposed}) {
      Dims memory(kRows);
      const MutableTensorView out(memory.data(), hits.shape());
      CountingAllocator none(0), allocator;
      EXPECT_TRUE(Fails(
          MaskedScatterInPlace(c.WithAllocator(&none), out, hits, one.view()),
          kExhausted, {"cannot allocate"}));
      EXPECT_EQ(Array::Read(out).bytes, data_.bytes);
      EXPECT_TRUE(MaskedScatterInPlace(c.WithAllocator(&allocator), out, hits,
                                       one.view())
                      .ok());
      EXPECT_LE(allocator.total_bytes(), kRows / 8 + 1024);
    }
  }
}

}  // namespace
}  // namespace pluck::testing
