// What a host's process may count on: its Highway settings, its forks, and
// quick answers to calls that only look large.

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "hwy/targets.h"
#include "pluck/kernels/compress.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/gather_nd.h"
#include "pluck/kernels/sparse.h"
#include "pluck/kernels/where.h"
#include "pluck/tests/support/expect.h"
#include "pluck/tests/support/placed.h"
#include "pluck/types/value.h"

namespace pluck::testing {
namespace {

constexpr int64_t kHuge = int64_t{1} << 44;

// Exits with 0 if the host's own code would still run on its baseline target.
void MakeTheFirstContextAfter(void (*choose)()) {
  choose();
  const size_t chosen = hwy::GetChosenTarget().GetIndex();
  const Context context;
  _exit(hwy::GetChosenTarget().GetIndex() == chosen ? 0 : 1);
}

TEST(HighwayDeathTest, TheHostsChoiceOfTargetStands) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // A fresh process.
  EXPECT_EXIT(MakeTheFirstContextAfter(
                  [] { hwy::DisableTargets(HWY_STATIC_TARGET - 1); }),
              ::testing::ExitedWithCode(0), "");
  EXPECT_EXIT(MakeTheFirstContextAfter(
                  [] { hwy::GetChosenTarget().Update(HWY_STATIC_TARGET); }),
              ::testing::ExitedWithCode(0), "");
}

struct Registered {};

bool UsesEveryKindOfType(int64_t bytes) {
  return Value(Tensor()).type() == DataType::GetTensorType<float>() &&
         DataType::GetBytesType(bytes).ok() &&
         DataType::GetDataType("seq(map(int64,float))").ok() &&
         DataType::RegisterDataType<Registered>("", "Registered").ok() &&
         DataType::GetType<Registered>() != nullptr;
}

TEST(Fork, AChildFindsNoLockTaken) {
  std::atomic<bool> done = false;
  std::thread busy([&] {
    for (int64_t i = 0; !done; ++i)
      EXPECT_TRUE(UsesEveryKindOfType(1 + i % 999));
  });
  for (int i = 0, status = 0; i < 200 && status == 0; ++i) {
    const pid_t child = fork();
    if (child == 0) {
      alarm(20);
      _exit(UsesEveryKindOfType(1000) && NonZero(Context(), Tensor()).ok() ? 0
                                                                           : 1);
    }
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
  }
  done = true;
  busy.join();
}

TEST(Broadcast, AnIndexIsCheckedOnce) {
  const int64_t values[] = {1, 7};
  const TensorView empty(values, {0, 3});
  const Context context;
  EXPECT_EQ(
      Gather(context, empty, TensorView(values, {kHuge}, {0}), 1)->shape(),
      TensorShape({0, kHuge}));
  EXPECT_TRUE(
      Fails(Gather(context, empty, TensorView(values, {2, kHuge}, {8, 0}), 1),
            kOutOfRange, {"index 7 at position [1,0]"}));
  EXPECT_TRUE(Gather(context, empty, TensorView(values, {2, kHuge}, {8, 0}), 1,
                     {0, IndexMode::kWrap})
                  .ok());
  EXPECT_TRUE(GatherND(context, {values, {2, 8, 0}},
                       TensorView(values, {kHuge, 2}, {0, 8}))
                  .ok());
  // A tuple that repeats one index is still checked on each axis.
  EXPECT_TRUE(Fails(GatherND(context, {values, {2, 1, 0}},
                             TensorView(values, {kHuge, 2}, {0, 0})),
                    kOutOfRange, {"position [0,1]", "axis 1"}));
}

TEST(Broadcast, AMaskWithNoHitIsNotScanned) {
  const int64_t zeros[3] = {};
  const TensorView mask(zeros, {kHuge, 3}, {0, 8});
  const Context context;
  EXPECT_TRUE(Gives(NonZero(context, mask), Ints({2, 0}, {})));
  EXPECT_TRUE(Gives(
      NonZero(context, mask, {Layout::kCountByRank, ElementType::kInt64, 1}),
      Ints({1, 2}, {INT64_MIN, INT64_MIN})));
  EXPECT_TRUE(
      Gives(FindWhere(context, mask, {CompareOp::kGreater, 0}, {Layout::kFlat}),
            Ints({})));
  EXPECT_TRUE(Gives(Compress(context, mask, mask), Ints({})));
  EXPECT_EQ(ScanNonZero(context, mask)->count(), 0);
  EXPECT_EQ(DenseToSparse(context, mask)->values().size(), 0);
}

TEST(LongScans, AreNotStartedIfTheCallMustFail) {
  constexpr int64_t kSize = 1 << 20;
  const Pages unreadable(kSize);
  mprotect(unreadable.begin(), kSize, PROT_NONE);
  const TensorView x(unreadable.begin(), {kSize});
  float wrong[1];
  const Context context;
  EXPECT_TRUE(Fails(NonZero(context, x, {static_cast<Layout>(9)}), kInvalid,
                    {"layout 9"}));
  EXPECT_TRUE(
      Fails(NonZeroInto(context, x, {wrong, {1, 1}}), kInvalid, {"int64"}));
  EXPECT_TRUE(Fails(Compress(context, x, x, 1), kInvalid, {"axis 1"}));
  EXPECT_TRUE(Fails(Compress(context, {x.type(), nullptr, {kSize}}, x),
                    kInvalid, {"null"}));
  EXPECT_TRUE(
      Fails(CompressInto(context, x, x, 0, {wrong, {1}}), kInvalid, {"uint8"}));
}

}  // namespace
}  // namespace pluck::testing
