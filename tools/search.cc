#include "pluck/tools/search.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "pluck/base/status.h"
#include "pluck/dispatch/access.h"

namespace pluck::tools {
namespace {

// A value other than the current one. For each probe that it affects, it has
// the number of its duel with the current value.
struct Rival {
  Context context;
  std::vector<size_t> duels;
};

struct Field {
  std::vector<Duel> duels;
  std::vector<Rival> rivals;
};

// A key is a threshold or a distance, so if its least and greatest candidates
// give the same plan, all do.
absl::StatusOr<bool> Steers(const std::vector<Context>& candidates,
                            const Probe& probe) {
  PLUCK_ASSIGN_OR_RETURN(const std::string first,
                         PlanOf(probe, candidates.front()));
  PLUCK_ASSIGN_OR_RETURN(const std::string last,
                         PlanOf(probe, candidates.back()));
  return first != last;
}

// Values that give a probe the same plan share a duel. That saves time, and
// no value can win by luck against itself.
absl::Status Enter(const Probe& probe, const Context& current, Field& field) {
  PLUCK_ASSIGN_OR_RETURN(const std::string now, PlanOf(probe, current));
  std::map<std::string, size_t> duel_of;
  for (Rival& rival : field.rivals) {
    PLUCK_ASSIGN_OR_RETURN(const std::string plan,
                           PlanOf(probe, rival.context));
    if (plan == now) continue;
    const auto [it, is_new] = duel_of.emplace(plan, field.duels.size());
    if (is_new) field.duels.push_back({&probe, current, rival.context});
    rival.duels.push_back(it->second);
  }
  return absl::OkStatus();
}

// A value is harmful only against the default. Any other current value may be
// bad for most probes and good for one, and the final check guards the result.
Finding Assess(const Rival& rival, const std::vector<Duel>& duels,
               bool is_against_default) {
  std::vector<Difference> parts;
  bool harms = false;
  for (const size_t duel : rival.duels) {
    parts.push_back(Compare(duels[duel]));
    harms |= IsSlower(parts.back().gain + parts.back().noise);
  }
  const Difference all = Combine(parts);
  Finding::Outcome outcome = Finding::kNoGain;
  if (std::isinf(all.noise)) {
    outcome = Finding::kTooHasty;
  } else if (all.gain >= kClearGain && all.gain > 2 * all.noise) {
    // Twice the noise, since the best of several rivals is also the luckiest.
    outcome =
        harms && is_against_default ? Finding::kHarmful : Finding::kChanged;
  } else if (all.gain >= kClearGain ||
             (all.noise > kClearGain && all.gain + all.noise > kClearGain)) {
    outcome = Finding::kTooNoisy;
  }
  return {outcome, rival.context, all, static_cast<int>(parts.size())};
}

// A clear winner comes first, and then the most gain over all probes.
bool IsWorse(const Finding& a, const Finding& b) {
  const auto rank = [](const Finding& finding) {
    return std::pair(finding.outcome == Finding::kChanged,
                     finding.difference.gain * finding.probes);
  };
  return rank(a) < rank(b);
}

}  // namespace

absl::StatusOr<Finding> Search(Stopwatch& watch, Budget budget,
                               const Context& current, Key key,
                               const Probes& probes) {
  const double start = watch.Now();
  Finding ignored = {Finding::kIgnored, current, {}};
  const std::vector<Context> candidates = Candidates(current, key);

  Field field;
  for (const Context& candidate : candidates) {
    if (ValueOf(candidate, key) != ValueOf(current, key))
      field.rivals.push_back({candidate, {}});
  }
  for (const Probe& probe : probes) {
    PLUCK_ASSIGN_OR_RETURN(const bool steers, Steers(candidates, probe));
    if (steers) PLUCK_RETURN_IF_ERROR(Enter(probe, current, field));
  }
  if (field.duels.empty()) return ignored;
  budget.seconds -= watch.Now() - start;
  PLUCK_RETURN_IF_ERROR(Race(watch, budget, field.duels));

  const bool is_default = key == kTarget || internal::TuningOf(current).*key ==
                                                internal::DefaultTuning().*key;
  std::vector<Finding> findings;
  for (const Rival& rival : field.rivals) {
    if (!rival.duels.empty())
      findings.push_back(Assess(rival, field.duels, is_default));
  }
  if (findings.empty()) return ignored;
  return *std::max_element(findings.begin(), findings.end(), IsWorse);
}

}  // namespace pluck::tools
