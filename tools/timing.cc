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

absl::Status RunBout(Stopwatch& watch, Duel& duel) {
  double times[4];
  for (int turn = 0; turn < 4; ++turn) {
    const bool is_after = turn == 1 || turn == 2;
    PLUCK_ASSIGN_OR_RETURN(
        times[turn],
        watch.Time(*duel.probe, is_after ? duel.after : duel.before));
  }
  duel.before_times.push_back(std::min(times[0], times[3]));
  duel.after_times.push_back(std::min(times[1], times[2]));
  return absl::OkStatus();
}

// Whether more bouts could no longer change a decision. A few bouts often agree
// by luck, and very many mean that the noise will not shrink.
bool IsClear(const Duel& duel) {
  constexpr size_t kFewestBouts = 2 * kBoutsToTell;
  constexpr size_t kMostBouts = 1000;
  const size_t bouts = duel.before_times.size();
  if (duel.is_formality || bouts >= kMostBouts) return true;
  if (bouts < kFewestBouts) return false;
  const Difference difference = Compare(duel);
  return difference.noise <= std::max(kSlower, std::abs(difference.gain)) / 5;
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

absl::Status Race(Stopwatch& watch, Budget budget, std::vector<Duel>& duels) {
  const double deadline = watch.Now() + budget.seconds;
  std::vector<double> spent(duels.size());
  const auto run_bout = [&](size_t i) {
    const double start = watch.Now();
    absl::Status status = RunBout(watch, duels[i]);
    spent[i] += watch.Now() - start;
    return status;
  };
  for (int bout = 0; bout < budget.least_bouts; ++bout) {
    for (size_t i = 0; i < duels.size(); ++i) {
      if (bout == 0 || !duels[i].is_formality)
        PLUCK_RETURN_IF_ERROR(run_bout(i));
    }
  }
  std::vector<size_t> open;
  for (size_t i = 0; i < duels.size(); ++i) {
    if (!IsClear(duels[i])) open.push_back(i);
  }
  while (!open.empty() && watch.Now() < deadline) {
    const auto next = std::min_element(
        open.begin(), open.end(),
        [&](size_t a, size_t b) { return spent[a] < spent[b]; });
    PLUCK_RETURN_IF_ERROR(run_bout(*next));
    if (IsClear(duels[*next])) open.erase(next);
  }
  return absl::OkStatus();
}

Difference Compare(const Duel& duel) {
  std::vector<double> gains(duel.before_times.size());
  for (size_t i = 0; i < gains.size(); ++i)
    gains[i] = std::log(duel.before_times[i] / duel.after_times[i]);
  Difference result = {Median(duel.before_times), Median(duel.after_times),
                       Median(gains), std::numeric_limits<double>::infinity()};
  if (gains.size() < kBoutsToTell) return result;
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
