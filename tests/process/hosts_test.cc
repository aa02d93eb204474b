// Hosts whose threads share a context or a scan.

#include "pluck/tests/support/hosts.h"
#include "pluck/kernels/compress.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/where.h"
#include "pluck/tests/operators/gather_reference.h"
#include "pluck/tests/operators/nonzero_reference.h"
#include "pluck/tests/support/expect.h"
#include "pluck/tests/support/placed.h"
#include "pluck/tests/support/registry.h"

namespace pluck::testing {
namespace {

TEST(Hosts, ManyThreadsShareAContextForEveryOperator) {
  const Array x = CallInput(20000);
  const Context context = Eager(Context().WithExecutor(ThreadExecutor(2)));
  for (const Operator& op : Operators()) {
    const absl::StatusOr<Tensor> serial =
        op.call(Context(), x.view(), x.view());
    ASSERT_TRUE(serial.ok()) << op.name << ": " << serial.status();
    ASSERT_GT(serial->size(), 0) << op.name;
    const Array expected = Array::Read(*serial);
    ThreadExecutor(6)->ParallelFor(18, [&](size_t) {
      EXPECT_TRUE(Gives(op.call(context, x.view(), x.view()), expected))
          << op.name;
    });
  }
}

TEST(Hosts, ManyThreadsShareAContextAndAScan) {
  const Array x = CallInput(20000);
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

TEST(Hosts, ACallThatIsGivenAContextUsesThatOneAndNotTheScans) {
  const Array x = CallInput(20000);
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
    EXPECT_EQ(Dims({scanning.uses(), compressing.uses()}), Dims({1, 1}));
    EXPECT_TRUE(scan.WriteTo(out.mutable_view(), Layout::kFlat).ok());
    EXPECT_EQ(scanning.uses(), 2);
  }
}

}  // namespace
}  // namespace pluck::testing
