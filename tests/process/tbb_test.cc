// The oneTBB executor among a host's own threads, tasks and forks.

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <string>
#include <thread>
#include <vector>

#include "oneapi/tbb/parallel_for.h"
#include "oneapi/tbb/task_arena.h"
#include "oneapi/tbb/task_group.h"
#include "pluck/dispatch/tbb_context.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/tests/operators/gather_reference.h"
#include "pluck/tests/operators/nonzero_reference.h"
#include "pluck/tests/support/expect.h"
#include "pluck/tests/support/hosts.h"
#include "pluck/tests/support/placed.h"

namespace pluck::testing {
namespace {

bool Works(const Context& context) {
  Dims values(5000);
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = static_cast<int64_t>(i * i % 7);
  const Array x = Ints(values);
  return Gives(Gather(Eager(context), x.view(), x.view()),
               *reference::Gather(x, x, 0)) &&
         Gives(NonZero(Eager(context), x.view()), reference::NonZero(x));
}

TEST(Tbb, LimitsItsThreads) {
  EXPECT_EQ(TbbContext(1).Concurrency(), 1U);
  EXPECT_EQ(TbbContext(0).Concurrency(), TbbContext().Concurrency());
  EXPECT_LE(TbbContext(SIZE_MAX).Concurrency(),
            std::thread::hardware_concurrency());
  tbb::task_arena(1).execute([] { EXPECT_EQ(TbbContext().Concurrency(), 1U); });
}

const Pages* input = nullptr;
std::atomic<int> readers = 0;

// The input is unreadable until two threads are stuck on it, or for ten
// seconds.
int CountReaders(const Pages& pages, absl::FunctionRef<void()> call) {
  input = &pages;
  readers = 0;
  const auto before = std::signal(SIGSEGV, [](int) {
    ++readers;
    for (int i = 0; i < 10000 && readers < 2; ++i) usleep(1000);
    mprotect(input->begin(), input->end() - input->begin(), PROT_READ);
  });
  mprotect(pages.begin(), pages.end() - pages.begin(), PROT_NONE);
  call();
  std::signal(SIGSEGV, before);
  return readers;
}

TEST(Tbb, ASecondThreadReallyWorks) {
  if (TbbContext().Concurrency() < 2) GTEST_SKIP() << "There is one core.";
  constexpr int64_t kRow = 16 << 20;
  const Pages pages(kRow);
  const TensorView one_row(pages.begin(), {1, kRow});
  for (const Context& c : {TbbContext(), TbbContext(2)}) {
    EXPECT_GE(
        CountReaders(pages, [&] { EXPECT_TRUE(NonZero(c, one_row).ok()); }), 2);
    EXPECT_GE(
        CountReaders(
            pages,
            [&] { EXPECT_TRUE(Gather(c, one_row, Ints({0}).view()).ok()); }),
        2);
  }
}

TEST(Tbb, AShortCallAfterAPauseWakesNobody) {
  if (TbbContext().Concurrency() < 2) GTEST_SKIP() << "There is one core.";
  const Array table = Floats({1, 256}, std::vector<float>(256));
  const auto is_serial = [&](const Context& context, int64_t picks) {
    std::string plan;
    EXPECT_TRUE(
        Gather(context.WithTrace([&](const std::string& line) { plan = line; }),
               table.view(), Ints(Dims(picks, 0)).view())
            .ok());
    return absl::EndsWith(plan, " 1 task");
  };
  for (const Context& context : {TbbContext(), TbbContext(2)}) {
    usleep(5000);
    EXPECT_TRUE(is_serial(context, 512));
    usleep(5000);
    EXPECT_FALSE(is_serial(context, 4096));
  }
  // Nothing is known of a host's own threads.
  usleep(5000);
  EXPECT_FALSE(is_serial(Context().WithExecutor(ThreadExecutor(2)), 512));
}

TEST(Tbb, WorksFromManyThreadsAndInsideTasks) {
  for (const Context& context : {TbbContext(), TbbContext(2)}) {
    ThreadExecutor(6)->ParallelFor(
        30, [&](size_t) { EXPECT_TRUE(Works(context)); });
    tbb::parallel_for(0, 30, [&](int) { EXPECT_TRUE(Works(context)); });
  }
}

TEST(Tbb, WorksInACancelledGroup) {
  for (const Context& context : {TbbContext(), TbbContext(2)}) {
    bool works = false;
    tbb::task_group group;
    group.run_and_wait([&] {
      group.cancel();
      works = Works(context);
    });
    EXPECT_TRUE(works);
  }
}

TEST(Tbb, AForkedChildRunsSerially) {
  const Context shared = TbbContext(), own = TbbContext(2);
  ASSERT_TRUE(Works(shared) && Works(own));
  const pid_t child = fork();
  if (child == 0) {
    alarm(30);
    _exit(Works(shared) && Works(own) && Works(TbbContext(2)) &&
                  own.Concurrency() == 1
              ? 0
              : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace pluck::testing
