// Every workload and sweep, by target and thread count, beside the plain
// reference and the memory limit. docs/performance.md explains the names.

#include <chrono>
#include <fstream>
#include <functional>
#include <iostream>
#include <optional>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

#include "absl/flags/flag.h"
#include "absl/flags/parse.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "benchmark/benchmark.h"
#include "pluck/benchmarks/job.h"
#include "pluck/benchmarks/memory_limit.h"
#include "pluck/dispatch/profile.h"
#include "pluck/dispatch/tbb_context.h"

ABSL_FLAG(std::string, workloads, "",
          "A list of workloads, in place of the built-in workloads.txt.");
ABSL_FLAG(std::string, profile, "", "A tuning profile to run with.");
ABSL_FLAG(int64_t, scale, 1, "Makes every workload this many times as large.");

namespace pluck::benchmarks {
namespace {

using Clock = std::chrono::steady_clock;

double Seconds(const std::function<void()>& work) {
  const auto start = Clock::now();
  work();
  return std::chrono::duration<double>(Clock::now() - start).count();
}

// Only the latest is kept: together they would not fit in memory.
Job& JobFor(const Workload& workload) {
  static const Workload* latest = nullptr;
  static std::optional<Job> job;
  if (latest != &workload) job.emplace(workload, absl::GetFlag(FLAGS_scale));
  latest = &workload;
  return *job;
}

using Body = std::function<void(benchmark::State&, Job&)>;

auto* Add(const Workload& workload, const std::string& contender,
          const Body& body) {
  return benchmark::RegisterBenchmark(
             absl::StrCat(workload.group, "/", workload.name, "/", contender),
             [&workload, body](benchmark::State& state) {
               Job& job = JobFor(workload);
               body(state, job);
               state.SetBytesProcessed(state.iterations() * job.bytes());
             })
      ->Unit(benchmark::kMicrosecond);
}

// Labels the row with the plan of one more call, which is not timed.
void LabelWithPlan(benchmark::State& state, const Context& context,
                   const std::function<absl::Status(const Context&)>& call) {
  std::vector<std::string> lines;
  call(context.WithTrace([&](const std::string& line) {
    lines.push_back(line);
  })).IgnoreError();
  state.SetLabel(absl::StrJoin(lines, "; "));
}

void LabelWithPlanOfInto(benchmark::State& state, const Context& context,
                         Job& job) {
  LabelWithPlan(state, context,
                [&](const Context& traced) { return job.RunInto(traced); });
}

void AddPluck(const Workload& workload, const Context& context,
              bool every_form) {
  const std::string name =
      absl::StrCat(context.target().name(), "/threads:", context.Concurrency());
  Add(workload, name + "/into", [context](benchmark::State& state, Job& job) {
    if (!job.Agrees(context))
      return state.SkipWithError("the result is not the reference's");
    for (auto _ : state) job.RunInto(context).IgnoreError();
    LabelWithPlanOfInto(state, context, job);
  })->UseRealTime();
  if (!every_form) return;
  Add(workload, name + "/allocating",
      [context](benchmark::State& state, Job& job) {
        for (auto _ : state) job.RunAllocating(context).IgnoreError();
        LabelWithPlan(state, context, [&](const Context& traced) {
          return job.RunAllocating(traced).status();
        });
      })
      ->UseRealTime();
  Add(workload, name + "/after_idle",
      [context](benchmark::State& state, Job& job) {
        for (auto _ : state) {
          std::this_thread::sleep_for(std::chrono::milliseconds(5));
          state.SetIterationTime(
              Seconds([&] { job.RunInto(context).IgnoreError(); }));
        }
        LabelWithPlanOfInto(state, context, job);
      })
      ->UseManualTime()
      ->Iterations(40);
}

void MemoryLimit(benchmark::State& state, Job& job, int threads) {
  std::pair<double, int> best = {1e9, 0};
  for (int trial = 0; trial < 5 * kMemoryLimitWays; ++trial) {
    const int way = trial / 5;
    best = std::min(best,
                    {Seconds([&] { job.RunMemoryLimit(way, threads); }), way});
  }
  for (auto _ : state) job.RunMemoryLimit(best.second, threads);
}

void AddAll(const Workload& workload, const std::vector<Context>& contexts) {
  Add(workload, "reference", [](benchmark::State& state, Job& job) {
    for (auto _ : state) benchmark::DoNotOptimize(job.RunReference());
    state.counters["checksum"] = job.Checksum();
    state.counters["touched_bytes"] = static_cast<double>(job.touched_bytes());
  })->UseRealTime();
  for (const Context& context : contexts) {
    const auto threads = static_cast<int>(context.Concurrency());
    Add(workload, absl::StrCat("memory_limit/threads:", threads),
        [threads](benchmark::State& state, Job& job) {
          MemoryLimit(state, job, threads);
        })
        ->UseRealTime();
    for (const Target target : Target::Supported())
      AddPluck(workload, context.WithTarget(target),
               target == context.target());
  }
}

absl::Status Run() {
  const std::string path = absl::GetFlag(FLAGS_workloads);
  std::ifstream file(path);
  if (!path.empty() && !file)
    return absl::NotFoundError(absl::StrCat("cannot open ", path));
  std::istringstream built_in(
#include "benchmarks/workloads.inc"
  );
  const absl::StatusOr<std::vector<Workload>> workloads =
      path.empty() ? ReadWorkloads(built_in) : ReadWorkloads(file);
  if (!workloads.ok()) return workloads.status();
  std::vector<Context> contexts;
  const size_t cores = TbbContext().Concurrency();
  for (size_t threads = 1; threads < 2 * cores; threads *= 2) {
    const std::string profile = absl::GetFlag(FLAGS_profile);
    const absl::StatusOr<Context> context =
        profile.empty() ? TbbContext(threads)
                        : LoadProfile(TbbContext(threads), profile);
    if (!context.ok()) return context.status();
    contexts.push_back(*context);
  }
  for (const Workload& workload : *workloads) AddAll(workload, contexts);
  benchmark::RunSpecifiedBenchmarks();
  return absl::OkStatus();
}

}  // namespace
}  // namespace pluck::benchmarks

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  absl::ParseCommandLine(argc, argv);
  const absl::Status status = pluck::benchmarks::Run();
  if (!status.ok()) std::cerr << status.message() << "\n";
  return status.ok() ? 0 : 1;
}
