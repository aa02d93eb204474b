// What shows only on a machine with many cores. This program tells oneTBB and
// pluck that it has 64, by defining the two calls that they ask.

#include <sched.h>
#include <unistd.h>

#include <atomic>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <thread>

#include "absl/strings/str_cat.h"
#include "oneapi/tbb/task_arena.h"
#include "pluck/dispatch/access.h"
#include "pluck/dispatch/tbb_context.h"
#include "pluck/dispatch/usable_cpus.h"
#include "pluck/tests/support/expect.h"
#include "pluck/tests/support/hosts.h"
#include "pluck/tests/support/registry.h"

namespace {
constexpr int kCpus = 64;
std::atomic<int> allowed_cpus = kCpus;
}  // namespace

// NOLINTBEGIN: the names are the C library's.
extern "C" long __sysconf(int name) noexcept;
extern "C" long sysconf(int name) noexcept {
  return name == _SC_NPROCESSORS_ONLN ? kCpus : __sysconf(name);
}
extern "C" int sched_getaffinity(pid_t, size_t bytes, cpu_set_t* set) noexcept {
  CPU_ZERO_S(bytes, set);
  for (int cpu = 0; cpu < allowed_cpus; ++cpu) CPU_SET_S(cpu, bytes, set);
  return 0;
}
// NOLINTEND

namespace pluck::testing {
namespace {

using internal::CpuQuota;
using internal::kNoCpuLimit;

// Gives up after about a minute.
bool WaitUntil(const std::function<bool()>& holds) {
  for (int i = 0; i < 60000 && !holds(); ++i) usleep(1000);
  return holds();
}

void ParallelFor(const Context& context, size_t count,
                 absl::FunctionRef<void(size_t)> task) {
  internal::Access::ExecutorOf(context)->ParallelFor(count, task);
}

TEST(ManyCores, TheCountFollowsTheAffinityAndTheQuota) {
  allowed_cpus = 1;
  EXPECT_EQ(TbbContext(8).Concurrency(), 1U);
  allowed_cpus = kCpus;
  EXPECT_EQ(TbbContext(1000).Concurrency(), 64U);
  EXPECT_EQ(TbbContext(0).Concurrency(), std::min<size_t>(64, CpuQuota()));
  EXPECT_EQ(TbbContext().Concurrency(), TbbContext(0).Concurrency());
  tbb::task_arena(48).execute(
      [] { EXPECT_EQ(TbbContext().Concurrency(), 48U); });
  allowed_cpus = 3;
  EXPECT_EQ(TbbContext(8).Concurrency(), 3U);
  allowed_cpus = kCpus;
}

TEST(ManyCores, ACallerThatFindsNoSlotDoesItsOwnWork) {
  for (const size_t threads : {2, 64}) {
    const Context context = TbbContext(threads);
    constexpr size_t kLongCalls = 3;
    std::atomic<size_t> stuck = 0;
    std::atomic<bool> short_call_is_done = false;
    ThreadExecutor(kLongCalls + 1)
        ->ParallelFor(kLongCalls + 1, [&](size_t caller) {
          if (caller < kLongCalls) {
            return ParallelFor(context, threads, [&](size_t) {
              ++stuck;
              EXPECT_TRUE(WaitUntil([&] { return short_call_is_done.load(); }));
            });
          }
          // One call has filled the arena, and each other has its own thread.
          EXPECT_TRUE(
              WaitUntil([&] { return stuck >= threads + kLongCalls - 1; }));
          std::atomic<size_t> tasks = 0;
          ParallelFor(context, 100, [&](size_t) { ++tasks; });
          EXPECT_EQ(tasks, 100U);
          EXPECT_EQ(stuck, threads + kLongCalls - 1);
          short_call_is_done = true;
        });
  }
}

TEST(ManyCores, EveryOperatorIsRightOn64Threads) {
  const std::vector<Context> contexts = {
      TbbContext(64), Context().WithExecutor(ThreadExecutor(64))};
  EXPECT_EQ(CheckEveryOperator(0, 25, contexts), "");
}

// The quota on a machine that has just these files.
size_t QuotaWith(const std::string& groups,
                 const std::map<std::string, std::string>& files) {
  const std::string root = ::testing::TempDir() + "/machine";
  std::filesystem::remove_all(root);
  const auto write = [](const std::filesystem::path& path,
                        const std::string& text) {
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << text << "\n";
  };
  write(root + "/proc/self/cgroup", groups);
  for (const auto& [path, text] : files)
    write(absl::StrCat(root, "/sys/fs/cgroup/", path), text);
  return CpuQuota(root);
}

TEST(CpuQuota, IsTheTightestOfAGroupAndItsParents) {
  EXPECT_EQ(QuotaWith("", {}), kNoCpuLimit);
  EXPECT_EQ(QuotaWith("0::/", {{"cpu.max", "max 100000"}}), kNoCpuLimit);
  EXPECT_EQ(QuotaWith("0::/", {{"cpu.max", "150000 100000"}}), 2U);
  EXPECT_EQ(QuotaWith("0::/", {{"cpu.max", "1000 100000"}}), 1U);
  EXPECT_EQ(QuotaWith("0::/pod/a:b", {{"pod/cpu.max", "400000 100000"},
                                      {"pod/a:b/cpu.max", "max 100000"},
                                      {"other/cpu.max", "1 100000"}}),
            4U);
  const std::string version_1 = "5:cpuset:/\n4:cpu,cpuacct:/docker/1f\n0::/";
  EXPECT_EQ(QuotaWith(version_1, {{"cpu,cpuacct/cpu.cfs_quota_us", "300000"},
                                  {"cpu,cpuacct/cpu.cfs_period_us", "100000"}}),
            3U);
  EXPECT_EQ(QuotaWith(version_1, {{"cpu,cpuacct/cpu.cfs_quota_us", "-1"},
                                  {"cpu,cpuacct/cpu.cfs_period_us", "100000"}}),
            kNoCpuLimit);
}

}  // namespace
}  // namespace pluck::testing
