#include "pluck/tools/tune.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "pluck/base/status.h"
#include "pluck/dispatch/access.h"
#include "pluck/dispatch/profile.h"
#include "pluck/tools/probe_pool.h"
#include "pluck/tools/replace_file.h"
#include "pluck/tools/report.h"
#include "pluck/tools/safety_check.h"
#include "pluck/tools/search.h"
#include "pluck/tools/settings.h"

namespace pluck::tools {
namespace {

// What the user would run with no profile.
Context DefaultsFor(const Context& context, const TuneOptions& options) {
  return internal::Access::WithTuning(
      context.WithTarget(options.choose_target ? Target::Best()
                                               : context.target()),
      internal::DefaultTuning());
}

// New probes of every kind, and the user's own.
Probes FreshProbes(ProbePool& pool, const TuneOptions& options) {
  Probes probes = pool.Draw();
  probes.insert(probes.end(), options.own.begin(), options.own.end());
  return probes;
}

class Tuner {
 public:
  Tuner(Stopwatch& watch, const Context& start, const TuneOptions& options,
        std::ostream& progress)
      : watch_(watch),
        options_(options),
        progress_(progress),
        deadline_(watch.Now() + options.seconds),
        defaults_(DefaultsFor(start, options)),
        best_(start) {}

  absl::StatusOr<std::string> Run() {
    PLUCK_ASSIGN_OR_RETURN(ProbePool pool, ProbePool::Make());
    PLUCK_RETURN_IF_ERROR(
        SearchKeys(options_.own.empty() ? pool.Draw() : options_.own));
    // Each check that fails drops a change, so this ends.
    while (true) {
      std::string text = ProfileText(best_, measured_, options_.own);
      PLUCK_ASSIGN_OR_RETURN(best_, ParseProfile(best_, text));
      if (KeysThatDiffer(defaults_, best_).empty()) {
        progress_ << "the profile has the defaults, so it can slow nothing\n";
        return text;
      }
      PLUCK_ASSIGN_OR_RETURN(const bool passed,
                             Check(FreshProbes(pool, options_)));
      if (passed) return text;
    }
  }

 private:
  absl::Status SearchKeys(const Probes& probes) {
    const double kept_for_checks = options_.seconds / 4;
    // A short run gives up certainty rather than overrun its time.
    const int least_bouts = options_.seconds >= 10 ? kBoutsToTell : 1;
    const std::vector<Key> keys = TunedKeys();
    for (size_t i = 0; i < keys.size(); ++i) {
      const Key key = keys[i];
      if (key == kTarget && !options_.choose_target) {
        progress_ << "the target is given, so no other is tried\n";
        continue;
      }
      const double share = (deadline_ - kept_for_checks - watch_.Now()) /
                           static_cast<double>(keys.size() - i);
      PLUCK_ASSIGN_OR_RETURN(
          const Finding finding,
          Search(watch_, {share, least_bouts}, best_, key, probes));
      progress_ << FindingLine(best_, key, finding) << std::flush;
      if (finding.outcome != Finding::kIgnored) measured_.push_back(key);
      if (finding.outcome == Finding::kChanged) best_ = finding.rival;
    }
    return absl::OkStatus();
  }

  // Returns whether every change stays.
  absl::StatusOr<bool> Check(const Probes& probes) {
    progress_ << "checking the profile on fresh probes" << std::endl;
    // Some of the time is left for a further check.
    PLUCK_ASSIGN_OR_RETURN(const std::vector<Verdict> verdicts,
                           Judge(watch_, 0.6 * (deadline_ - watch_.Now()),
                                 defaults_, best_, probes));
    progress_ << VerdictTable(verdicts);
    // All are blamed on the profile as it was judged, so that two losses with
    // one cause drop one change.
    const Context judged = best_;
    for (const Verdict& verdict : verdicts) {
      if (verdict.outcome == Verdict::kSafe) continue;
      PLUCK_ASSIGN_OR_RETURN(const std::optional<Key> key,
                             Blame(watch_, defaults_, judged, verdict));
      if (!key || ValueOf(best_, *key) == ValueOf(defaults_, *key)) continue;
      progress_ << "dropped " << Setting(best_, *key)
                << (verdict.outcome == Verdict::kTooNoisy
                        ? ": too noisy to tell whether it slows "
                        : ": it slows ")
                << verdict.probe->kind << std::endl;
      best_ = WithValueFrom(best_, *key, defaults_);
    }
    return KeysThatDiffer(judged, best_).empty();
  }

  Stopwatch& watch_;
  const TuneOptions& options_;
  std::ostream& progress_;
  const double deadline_;
  const Context defaults_;
  Context best_;
  std::vector<Key> measured_;
};

}  // namespace

absl::Status Tune(Stopwatch& watch, const Context& start,
                  const TuneOptions& options, std::ostream& out,
                  std::ostream& progress) {
  if (!options.path.empty()) PLUCK_RETURN_IF_ERROR(CheckWritable(options.path));
  PLUCK_ASSIGN_OR_RETURN(const std::string profile,
                         Tuner(watch, start, options, progress).Run());
  if (!options.path.empty()) return ReplaceFile(options.path, {profile});
  out << profile;
  return absl::OkStatus();
}

absl::Status Verify(Stopwatch& watch, const Context& tuned,
                    const TuneOptions& options, std::ostream& out) {
  const Context defaults = DefaultsFor(tuned, options);
  for (const Key key : KeysThatDiffer(defaults, tuned)) {
    out << Setting(tuned, key) << ", against " << Setting(defaults, key)
        << std::endl;
  }
  PLUCK_ASSIGN_OR_RETURN(ProbePool pool, ProbePool::Make());
  pool.Draw();  // Tune searches on the first draw, so that one is not fresh.
  const Probes probes = FreshProbes(pool, options);
  PLUCK_ASSIGN_OR_RETURN(
      const std::vector<Verdict> verdicts,
      Judge(watch, options.seconds, defaults, tuned, probes));
  const bool slower =
      std::any_of(verdicts.begin(), verdicts.end(), [](const Verdict& verdict) {
        return verdict.outcome == Verdict::kRepeatablySlower;
      });
  out << VerdictTable(verdicts) << std::flush;
  if (!slower) return absl::OkStatus();
  return absl::FailedPreconditionError(
      "the profile is slower than the defaults on some kinds of call");
}

}  // namespace pluck::tools
