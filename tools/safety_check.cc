#include "pluck/tools/safety_check.h"

#include <string>

#include "pluck/base/status.h"

namespace pluck::tools {
namespace {

constexpr int kLeastRounds = kRoundsToTell;
constexpr int kLeastRoundsAgain = 16;

bool IsSafe(const Difference& difference) {
  // Noise below kSlower is too little to withhold a verdict for.
  return !IsSlower(difference.gain) &&
         (difference.noise < kSlower ||
          !IsSlower(difference.gain - difference.noise));
}

// Times again each probe that is not yet safe, and updates its verdict. With
// `losers_only`, those that are merely noisy are left as they are.
absl::Status Measure(Stopwatch& watch, Budget budget, const Context& defaults,
                     const Context& tuned, bool losers_only,
                     std::vector<Verdict>& verdicts) {
  std::vector<Verdict*> open;
  std::vector<Runner> runners;
  for (Verdict& verdict : verdicts) {
    if (verdict.outcome == Verdict::kSafe ||
        (losers_only && verdict.outcome == Verdict::kTooNoisy))
      continue;
    open.push_back(&verdict);
    runners.push_back({verdict.probe, defaults, {}});
    runners.push_back({verdict.probe, tuned, {}});
  }
  if (open.empty()) return absl::OkStatus();
  PLUCK_RETURN_IF_ERROR(Race(watch, budget, runners));
  for (size_t i = 0; i < open.size(); ++i) {
    Verdict& verdict = *open[i];
    verdict.difference = Compare(runners[2 * i], runners[2 * i + 1]);
    if (IsSafe(verdict.difference)) {
      verdict.outcome = Verdict::kSafe;
    } else {
      // A loss that the noise could explain proves nothing.
      const bool loses = IsSlower(verdict.difference.gain) &&
                         -verdict.difference.gain > verdict.difference.noise;
      verdict.outcome = loses ? Verdict::kRepeatablySlower : Verdict::kTooNoisy;
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<Verdict>> Judge(Stopwatch& watch, double seconds,
                                           const Context& defaults,
                                           const Context& tuned,
                                           const Probes& probes) {
  std::vector<Verdict> verdicts;
  for (const Probe& probe : probes)
    verdicts.push_back({&probe, Verdict::kTooNoisy, {}});
  const Budget first = {0.7 * seconds, kLeastRounds};
  const Budget again = {0.15 * seconds, kLeastRoundsAgain};
  PLUCK_RETURN_IF_ERROR(
      Measure(watch, first, defaults, tuned, /*losers_only=*/false, verdicts));
  PLUCK_RETURN_IF_ERROR(
      Measure(watch, again, defaults, tuned, /*losers_only=*/false, verdicts));
  PLUCK_RETURN_IF_ERROR(
      Measure(watch, again, defaults, tuned, /*losers_only=*/true, verdicts));
  return verdicts;
}

absl::StatusOr<std::optional<Key>> Blame(Stopwatch& watch,
                                         const Context& defaults,
                                         const Context& tuned,
                                         const Verdict& verdict) {
  const Probe& probe = *verdict.probe;
  const std::vector<Key> changes = KeysThatDiffer(defaults, tuned);
  PLUCK_ASSIGN_OR_RETURN(const std::string plan, PlanOf(probe, tuned));
  std::vector<Key> suspects;
  for (const Key key : changes) {
    PLUCK_ASSIGN_OR_RETURN(const std::string without,
                           PlanOf(probe, WithValueFrom(tuned, key, defaults)));
    if (without != plan) suspects.push_back(key);
  }
  // The plan's text does not show everything, so a real loss is always blamed.
  if (suspects.empty() && verdict.outcome == Verdict::kRepeatablySlower)
    suspects = changes;
  if (suspects.empty()) return std::optional<Key>();

  // The culprit is the one whose undoing gains most.
  std::vector<Runner> runners = {{&probe, tuned, {}}};
  for (const Key key : suspects)
    runners.push_back({&probe, WithValueFrom(tuned, key, defaults), {}});
  PLUCK_RETURN_IF_ERROR(Race(watch, {0, kLeastRoundsAgain}, runners));
  const auto gain = [&](size_t i) {
    return Compare(runners[0], runners[i + 1]).gain;
  };
  size_t culprit = 0;
  for (size_t i = 1; i < suspects.size(); ++i) {
    if (gain(i) > gain(culprit)) culprit = i;
  }
  return std::optional<Key>(std::in_place, suspects[culprit]);
}

}  // namespace pluck::tools
