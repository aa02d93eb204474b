// Hosts that share a context, change an input during a call, or run out of
// memory.

#include <atomic>
#include <functional>
#include <thread>

#include "pluck/kernels/compress.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/gather_elements.h"
#include "pluck/kernels/gather_nd.h"
#include "pluck/kernels/sparse.h"
#include "pluck/kernels/where.h"
#include "pluck/tests/support/expect.h"
#include "pluck/tests/support/hosts.h"
#include "pluck/tests/support/placed.h"
#include "pluck/tests/support/reference.h"

namespace pluck::testing {
namespace {

constexpr int64_t kSize = 20000;

// Valid as data, as a mask and as indices.
Array Numbers() {
  Dims values(kSize);
  for (int64_t i = 0; i < kSize; ++i) values[i] = i % 3 * (i / 3);
  return Ints(values);
}

using Call = std::function<absl::StatusOr<Tensor>(const Context&)>;

std::vector<Call> EveryOperator(const TensorView& data,
                                const TensorView& selector) {
  return {
      [=](const Context& c) { return Gather(c, data, selector); },
      [=](const Context& c) {
        return Gather(c, data, {selector.type(), selector.data(), {2}});
      },
      [=](const Context& c) {
        return Gather(c, data, selector, 0, {0, IndexMode::kWrap});
      },
      [=](const Context& c) { return GatherElements(c, data, selector); },
      [=](const Context& c) {
        return GatherND(c, data,
                        {selector.type(), selector.data(), {kSize, 1}});
      },
      [=](const Context& c) { return NonZero(c, selector); },
      [=](const Context& c) { return Compress(c, data, selector); },
      [=](const Context& c) {
        return CompressWhere(c, selector, {CompareOp::kGreater, 5});
      },
  };
}

TEST(Hosts, ManyThreadsShareAContextAndAScan) {
  const Array x = Numbers();
  const Array gathered = *reference::Gather(x, x, 0),
              hits = reference::NonZero(x);
  const Context context = Eager(Context().WithExecutor(ThreadExecutor(2)));
  const NonZeroScan scan = *ScanNonZero(context, x.view());
  ThreadExecutor(6)->ParallelFor(60, [&](size_t) {
    EXPECT_TRUE(Gives(Gather(context, x.view(), x.view()), gathered));
    EXPECT_TRUE(Gives(NonZero(context, x.view()), hits));
    const Placed out(Array(hits.type, hits.dims));
    EXPECT_TRUE(scan.WriteTo(out.mutable_view()).ok());
    EXPECT_EQ(Array::Read(out.view()), hits);
  });
}

struct CountingExecutor final : Executor {
  void ParallelFor(size_t count,
                   absl::FunctionRef<void(size_t)> task) override {
    ++uses;
    for (size_t i = 0; i < count; ++i) task(i);
  }
  size_t Concurrency() const override { return 4; }

  int uses = 0;
};

TEST(Hosts, ACallThatIsGivenAContextUsesThatOneAndNotTheScans) {
  const Array x = Numbers();
  for (const int64_t least : {0, 6600}) {  // A dense mask, and a sparse one.
    CountingExecutor scanning, compressing;
    const NonZeroScan scan =
        *ScanWhere(Eager(Context().WithExecutor(&scanning)), x.view(),
                   {CompareOp::kGreater, 2 * least});
    const Placed out(Array(x.type, {scan.count()}));
    for (const Context& context :
         {Context(), Eager(Context().WithExecutor(&compressing))}) {
      EXPECT_TRUE(CompressInto(context, x.view(), scan, std::nullopt,
                               out.mutable_view())
                      .ok());
    }
    EXPECT_EQ(Dims({scanning.uses, compressing.uses}), Dims({1, 1}));
    EXPECT_TRUE(scan.WriteTo(out.mutable_view(), Layout::kFlat).ok());
    EXPECT_EQ(scanning.uses, 2);
  }
}

TEST(Hosts, InputsChangeDuringACall) {
#ifdef __SANITIZE_THREAD__
  GTEST_SKIP() << "This is a data race on purpose.";
#endif
  const Placed data(Numbers()), selector(Numbers());
  std::atomic<bool> done = false;
  std::thread meddler([&] {
    auto* const values =
        static_cast<volatile int64_t*>(selector.mutable_view().data());
    for (int64_t i = 0; !done; i = (i + 7919) % kSize) {
      for (const int64_t value : {int64_t{1} << 40, -kSize - 1, int64_t{0}, i})
        values[i] = values[0] = value;
    }
  });
  for (const Context& context : EveryContext()) {
    for (const Call& call : EveryOperator(data.view(), selector.view())) {
      for (int i = 0; i < 4; ++i) {
        const absl::Status status =
            call(i % 2 == 0 ? context : Eager(context)).status();
        EXPECT_TRUE(status.ok() || absl::IsOutOfRange(status)) << status;
      }
    }
  }
  done = true;
  meddler.join();
}

TEST(Hosts, EachAllocationFailsInTurn) {
  const Array x = Numbers();
  std::vector<Call> calls = EveryOperator(x.view(), x.view());
  calls.emplace_back([&](const Context& c) -> absl::StatusOr<Tensor> {
    const auto sparse = DenseToSparse(c, x.view());
    return sparse.ok() ? SparseToDense(c, *sparse) : sparse.status();
  });
  for (const Call& call : calls) {
    for (int successes = 0;; ++successes) {
      CountingAllocator allocator(successes);
      const absl::Status status =
          call(Context().WithAllocator(&allocator)).status();
      EXPECT_EQ(allocator.live_bytes(), 0);
      if (status.ok() && successes > 0) break;
      ASSERT_TRUE(Fails(status, kExhausted, {"cannot allocate", "bytes"}));
    }
  }
}

TEST(Hosts, GatherIntoTakesNoScratchEvenWhereGatherDoes) {
  const Array x = Numbers(), indices = Ints(Dims(1000, 7));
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
  EXPECT_EQ(allocator.total_bytes(), (1000 * 200 + kSize) * 8);
  EXPECT_EQ(allocator.live_bytes(), 0);
}

TEST(Hosts, ScratchThatOnlySavesTimeIsNotNeeded) {
  const Array x = Numbers(), indices = Ints(Dims(1000, 7));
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

TEST(Hosts, ScratchIsOneBitAnElementAndTheCounts) {
  const Array x = Numbers();
  const Placed out(x);
  CountingAllocator allocator;
  const Context context = Context().WithAllocator(&allocator);
  EXPECT_TRUE(
      GatherInto(context, x.view(), x.view(), 0, out.mutable_view()).ok());
  EXPECT_TRUE(CountNonZero(context, x.view()).ok());
  EXPECT_EQ(allocator.total_bytes(), 0);
  EXPECT_TRUE(ScanNonZero(context, x.view()).ok());
  EXPECT_LE(allocator.total_bytes(), kSize / 8 + 32);
}

}  // namespace
}  // namespace pluck::testing
