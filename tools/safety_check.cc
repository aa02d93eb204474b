#include "pluck/tools/safety_check.h"

#include <algorithm>
#include <string>

#include "pluck/base/status.h"

namespace pluck::tools {
namespace {

constexpr int kLeastBoutsAgain = 8;

bool IsSafe(const Difference& difference) {
  // Noise below kSlower is too little to withhold a verdict for.
  return !IsSlower(difference.gain) &&
         (difference.noise < kSlower ||
          !IsSlower(difference.gain - difference.noise));
}

// Whether the settings are sure to run a probe in the same way. A plan shows
// only the keys that the tuner sets.
absl::StatusOr<bool> RunsAlike(const Probe& probe, const Context& a,
                               const Context& b) {
  const std::vector<Key> shown = TunedKeys();
  for (const Key key : KeysThatDiffer(a, b)) {
    if (std::count(shown.begin(), shown.end(), key) == 0) return false;
  }
  PLUCK_ASSIGN_OR_RETURN(const std::string first, PlanOf(probe, a));
  PLUCK_ASSIGN_OR_RETURN(const std::string second, PlanOf(probe, b));
  return first == second;
}

// Times again each probe that is not yet safe, and updates its verdict. With
// `losers_only`, those that are merely noisy are left as they are.
absl::Status Measure(Stopwatch& watch, Budget budget, const Context& defaults,
                     const Context& tuned, bool losers_only,
                     std::vector<Verdict>& verdicts) {
  std::vector<Verdict*> open;
  std::vector<Duel> duels;
  for (Verdict& verdict : verdicts) {
    if (verdict.outcome == Verdict::kSafe ||
        (losers_only && verdict.outcome == Verdict::kTooNoisy))
      continue;
    open.push_back(&verdict);
    PLUCK_ASSIGN_OR_RETURN(const bool is_formality,
                           RunsAlike(*verdict.probe, defaults, tuned));
    duels.push_back({verdict.probe, defaults, tuned, is_formality});
  }
  if (open.empty()) return absl::OkStatus();
  PLUCK_RETURN_IF_ERROR(Race(watch, budget, duels));
  for (size_t i = 0; i < open.size(); ++i) {
    Verdict& verdict = *open[i];
    verdict.difference = Compare(duels[i]);
    if (duels[i].is_formality || IsSafe(verdict.difference)) {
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
  const Budget first = {0.7 * seconds, kBoutsToTell};
  const Budget again = {0.15 * seconds, kLeastBoutsAgain};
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
  std::vector<Duel> duels;
  duels.reserve(suspects.size());
  for (const Key key : suspects)
    duels.push_back({&probe, tuned, WithValueFrom(tuned, key, defaults)});
  PLUCK_RETURN_IF_ERROR(Race(watch, {0, kLeastBoutsAgain}, duels));
  const auto gain = [&](size_t i) { return Compare(duels[i]).gain; };
  size_t culprit = 0;
  for (size_t i = 1; i < suspects.size(); ++i) {
    if (gain(i) > gain(culprit)) culprit = i;
  }
  return std::optional<Key>(std::in_place, suspects[culprit]);
}

}  // namespace pluck::tools
