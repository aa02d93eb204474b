#include "pluck/tools/timing.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>
#include <thread>

#include "pluck/base/status.h"

namespace pluck::tools {
namespace {

double Median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace

double Stopwatch::Now() {
  return std::chrono::duration<double>(
             std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

absl::StatusOr<double> Stopwatch::Time(const Probe& probe,
                                       const Context& context) {
  // A shorter call is repeated, since it would be lost in the clock's steps.
  constexpr double kShortest = 50e-6;
  PLUCK_RETURN_IF_ERROR(probe.run(context));
  const bool pauses = probe.after_idle && context.Concurrency() > 1;
  if (pauses) std::this_thread::sleep_for(std::chrono::milliseconds(2));
  const double start = Now();
  for (int calls = 1;; ++calls) {
    PLUCK_RETURN_IF_ERROR(probe.run(context));
    const double elapsed = Now() - start;
    if (pauses || elapsed >= kShortest) return elapsed / calls;
  }
}

absl::Status Race(Stopwatch& watch, Budget budget,
                  std::vector<Runner>& runners) {
  constexpr int kMostRounds = 100000;  // To bound the memory for times.
  const double deadline = watch.Now() + budget.seconds;
  for (int round = 0; round < budget.least_rounds ||
                      (round < kMostRounds && watch.Now() < deadline);
       ++round) {
    for (size_t i = 0; i < runners.size(); ++i) {
      // Every other round runs backwards, so that going first favours nobody.
      Runner& runner = runners[round % 2 == 0 ? i : runners.size() - 1 - i];
      PLUCK_ASSIGN_OR_RETURN(const double time,
                             watch.Time(*runner.probe, runner.context));
      runner.times.push_back(time);
    }
  }
  return absl::OkStatus();
}

Difference Compare(const Runner& before, const Runner& after) {
  // Whoever goes first finds the caches colder. Each gain is the mean of a
  // round and its reverse, so that this cancels.
  const auto gain_in = [&](size_t round) {
    return std::log(before.times[round] / after.times[round]);
  };
  const size_t rounds = before.times.size();
  std::vector<double> gains;
  for (size_t i = 0; i + 1 < rounds; i += 2)
    gains.push_back((gain_in(i) + gain_in(i + 1)) / 2);
  if (gains.empty()) gains.push_back(gain_in(0));
  Difference result = {Median(before.times), Median(after.times), Median(gains),
                       std::numeric_limits<double>::infinity()};
  if (rounds < kRoundsToTell) return result;
  // Two standard errors of a median are this many median deviations, over the
  // root of the count. Medians ignore the odd interrupted call.
  constexpr double kTwoErrors = 3.7;
  for (double& gain : gains) gain = std::abs(gain - result.gain);
  // A few values often agree by luck, so their noise is taken to be larger.
  const auto count = static_cast<double>(gains.size());
  result.noise =
      kTwoErrors * Median(gains) / std::sqrt(count) * count / (count - 2);
  return result;
}

Difference Combine(const std::vector<Difference>& parts) {
  const auto count = static_cast<double>(parts.size());
  Difference all;
  for (const Difference& part : parts) {
    all.before += part.before;
    all.after += part.after;
    all.gain += part.gain / count;
    all.noise = std::hypot(all.noise, part.noise / count);
  }
  return all;
}

bool IsSlower(double gain) { return -gain >= std::log1p(kSlower); }

}  // namespace pluck::tools
