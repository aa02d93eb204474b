#include "pluck/tools/report.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "hwy/timer.h"
#include "pluck/dispatch/access.h"

namespace pluck::tools {
namespace {

std::string Time(double seconds) {
  return seconds < 1e-3 ? absl::StrFormat("%.2f us", seconds * 1e6)
                        : absl::StrFormat("%.2f ms", seconds * 1e3);
}

std::string Gain(const Difference& difference) {
  return absl::StrFormat("%+.1f%%", 100 * std::expm1(difference.gain));
}

std::string Noise(const Difference& difference) {
  return std::isinf(difference.noise)
             ? "unknown"
             : absl::StrFormat("%.1f%%", 100 * difference.noise);
}

const char* Reason(Finding::Outcome outcome) {
  switch (outcome) {
    case Finding::kIgnored:
      return "not measured, since it steers no call here";
    case Finding::kChanged:
      return "changed";
    case Finding::kNoGain:
      return "kept, no clear gain";
    case Finding::kHarmful:
      return "kept, since the gain would slow another call";
    case Finding::kTooNoisy:
      return "kept, the machine is too noisy to tell";
    case Finding::kTooHasty:
      return "kept, too few --seconds to tell";
  }
  return "";
}

// Escaped, so that the text cannot end the line, and cut to a readable length.
std::string Comment(const std::string& text) {
  return absl::StrCat("# ", absl::CHexEscape(text.substr(0, 500)), "\n");
}

}  // namespace

std::string CpuName() {
  char name[100];
  return hwy::platform::GetCpuString(name)
             ? std::string(absl::StripAsciiWhitespace(name))
             : "unknown";
}

std::string Setting(const Context& context, Key key) {
  const bool never =
      key != kTarget && internal::TuningOf(context).*key >= kNever;
  return absl::StrCat(NameOf(key), " = ",
                      never ? "never" : ValueOf(context, key));
}

std::string FindingLine(const Context& current, Key key,
                        const Finding& finding) {
  std::string head =
      absl::StrCat(Setting(current, key), ": ", Reason(finding.outcome), "\n");
  if (finding.outcome == Finding::kIgnored) return head;
  const Difference& difference = finding.difference;
  return absl::StrFormat(
      "%s  with %s: %s -> %s on %d probe%s, gain %s, noise %s\n", head,
      Setting(finding.rival, key), Time(difference.before),
      Time(difference.after), finding.probes, finding.probes == 1 ? "" : "s",
      Gain(difference), Noise(difference));
}

std::string VerdictTable(const std::vector<Verdict>& verdicts) {
  static constexpr char kRow[] = "%-54s %10s %10s %8s %7s%s\n";
  std::string text =
      absl::StrFormat(kRow, "kind", "defaults", "profile", "gain", "noise", "");
  int slower = 0;
  int noisy = 0;
  for (const auto& [probe, outcome, difference] : verdicts) {
    const char* note = "";
    if (outcome == Verdict::kRepeatablySlower) {
      note = "  slower";
      ++slower;
    } else if (outcome == Verdict::kTooNoisy) {
      note = "  too noisy";
      ++noisy;
    }
    // Only a probe whose plan is the same is timed too briefly to tell.
    const bool is_same = std::isinf(difference.noise);
    absl::StrAppendFormat(
        &text, kRow, probe->kind, Time(difference.before),
        Time(difference.after), is_same ? "" : Gain(difference),
        is_same ? "" : Noise(difference), is_same ? "  same plan" : note);
  }
  absl::StrAppendFormat(&text,
                        "verdict: %d of %d kinds are repeatably %.0f%% slower "
                        "than with the defaults",
                        slower, verdicts.size(), 100 * kSlower);
  if (noisy != 0)
    absl::StrAppend(&text, "; for ", noisy,
                    " the machine is too noisy to tell");
  return text + "\n";
}

std::string ProfileText(const Context& tuned, const std::vector<Key>& measured,
                        const Probes& own) {
  std::string text = absl::StrCat(
      Comment("A tuning profile for pluck. It changes speed, never a result."),
      Comment("cpu: " + CpuName()),
      Comment(absl::StrCat("threads: ", tuned.Concurrency())));
  for (const Probe& probe : own) text += Comment("tuned for: " + probe.kind);
  absl::StrAppend(&text, "version = 1\ntarget = ", ValueOf(tuned, kTarget),
                  "\n");

  std::vector<Key> keys = KeysThatDiffer(
      tuned, internal::Access::WithTuning(tuned, internal::DefaultTuning()));
  keys.insert(keys.end(), measured.begin(), measured.end());
  keys.push_back(&internal::Tuning::prefetch_rows);  // Every profile has it.
  const auto given = [&](Key key) {
    return std::find(keys.begin(), keys.end(), key) != keys.end();
  };
  for (const internal::TuningKey& key : internal::TuningKeys()) {
    if (given(key.field))
      absl::StrAppend(&text, key.name, " = ", ValueOf(tuned, key.field), "\n");
  }
  return text;
}

}  // namespace pluck::tools
