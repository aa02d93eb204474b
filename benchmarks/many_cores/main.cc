// What each operator could gain from 8, 16 and 64 cores. It is an upper bound,
// because the simulated cores do not compete for memory.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iostream>
#include <string>
#include <vector>

#include "absl/flags/flag.h"
#include "absl/flags/parse.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "pluck/base/status.h"
#include "pluck/benchmarks/many_cores/calls.h"

ABSL_FLAG(std::string, only, "",
          "Runs only the calls that have this in their names.");

namespace pluck::benchmarks {
namespace {

template <typename Work>
double SecondsOf(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start)
      .count();
}

// Runs the tasks one after another, and books each on the core that is free
// first.
class SimulatedCores final : public Executor {
 public:
  explicit SimulatedCores(size_t cores) : cores_(cores) {}

  void ParallelFor(size_t count,
                   absl::FunctionRef<void(size_t)> task) override {
    constexpr double kForkAndJoinSeconds = 2e-6;
    std::vector<double> booked(cores_);
    const double serial = SecondsOf([&] {
      for (size_t i = 0; i < count; ++i)
        *std::min_element(booked.begin(), booked.end()) +=
            SecondsOf([&] { task(i); });
    });
    saved_ += serial - *std::max_element(booked.begin(), booked.end()) -
              kForkAndJoinSeconds;
  }
  size_t Concurrency() const override { return cores_; }

  // The least time of several calls.
  double Time(const LargeCall& call) {
    constexpr int kRuns = 9;
    const Context context = Context().WithExecutor(this);
    double least = INFINITY;
    for (int run = 0; run < kRuns; ++run) {
      saved_ = 0;
      const double seconds = SecondsOf([&] { call(context).IgnoreError(); });
      least = std::min(least, seconds - saved_);
    }
    return least;
  }

 private:
  const size_t cores_;
  double saved_ = 0;  // The time that the cores have taken off this call.
};

absl::Status Run() {
  std::cout << "| call | us on 1 core | gain on 8 | on 16 | on 64 | plan on 16 "
               "|\n|---|---|---|---|---|---|\n";
  std::vector<double> gains;
  for (const ListedCall& listed : ListedCalls()) {
    if (!absl::StrContains(listed.name, absl::GetFlag(FLAGS_only))) continue;
    const LargeCall call = listed.make();
    SimulatedCores sixteen(16);
    std::string plan;
    PLUCK_RETURN_IF_ERROR(call(Context().WithExecutor(&sixteen).WithTrace(
        [&](const std::string& line) {
          plan = line.substr(line.find(": ") + 2);
        })));
    const double one = SimulatedCores(1).Time(call);
    gains.push_back(one / sixteen.Time(call));
    std::cout << absl::StrFormat(
                     "| %s | %.0f | %.1f | %.1f | %.1f | %s |", listed.name,
                     one * 1e6, one / SimulatedCores(8).Time(call),
                     gains.back(), one / SimulatedCores(64).Time(call), plan)
              << std::endl;
  }
  if (gains.empty())
    return internal::Invalid("no call has '", absl::GetFlag(FLAGS_only),
                             "' in its name");
  double logs = 0;
  for (const double gain : gains) logs += std::log(gain);
  std::cout << absl::StrFormat(
      "\nOn 16 cores the mean gain is %.1f, and the least is %.1f.\n",
      std::exp(logs / static_cast<double>(gains.size())),
      *std::min_element(gains.begin(), gains.end()));
  return absl::OkStatus();
}

}  // namespace
}  // namespace pluck::benchmarks

int main(int argc, char** argv) {
  absl::ParseCommandLine(argc, argv);
  const absl::Status status = pluck::benchmarks::Run();
  if (!status.ok()) std::cerr << status.message() << "\n";
  return status.ok() ? 0 : 1;
}
