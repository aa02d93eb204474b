#include "pluck/dispatch/target.h"

#include "pluck/dispatch/compiled_targets.h"

#include <atomic>
#include <type_traits>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "hwy/targets.h"
#include "pluck/base/excerpt.h"
#include "pluck/base/once.h"
#include "pluck/base/status.h"
#include "pluck/dispatch/target_names.h"

namespace pluck {
namespace {

// Asking Highway also resets the target that the host's own Highway code runs
// on, even to one that the host has disabled. This puts the host's choice back.
int64_t AskHighway() {
  // Highway has no call that reads the choice, which is the struct's one field.
  using Choice = std::atomic<int64_t>;
  static_assert(std::is_standard_layout_v<hwy::ChosenTarget> &&
                sizeof(hwy::ChosenTarget) == sizeof(Choice));
  auto& choice = reinterpret_cast<Choice&>(hwy::GetChosenTarget());
  static std::atomic<bool> asked = false;
  const int64_t before = choice;
  const bool is_first = !asked.exchange(true);
  const int64_t targets = hwy::SupportedTargets();
  // A racing call may have read what the first one left. So it makes Highway
  // choose anew, from the targets that the host allows.
  if (is_first) {
    choice = before;
  } else {
    hwy::GetChosenTarget().DeInit();
  }
  return targets;
}

// Highway asks the CPU anew on each call, which takes 30 microseconds in a VM.
// The baseline is what the rest of the program runs on, so it always counts.
int64_t SupportedBits() {
  return internal::Once(
      [] { return (AskHighway() & HWY_TARGETS) | HWY_STATIC_TARGET; });
}

// Lower bits are better targets.
int64_t BestOf(int64_t bits) { return bits & -bits; }

}  // namespace

int64_t internal::BestTargetNamed(absl::string_view name, int64_t targets) {
  const bool is_avx512 = absl::EqualsIgnoreCase(
      absl::StrReplaceAll(name, {{"-", ""}, {"_", ""}, {" ", ""}}), "avx512");
  for (; targets != 0; targets &= targets - 1) {
    const char* const own = hwy::TargetName(BestOf(targets));
    if (is_avx512 ? absl::StartsWith(own, "AVX3")
                  : absl::EqualsIgnoreCase(name, own))
      return BestOf(targets);
  }
  return 0;
}

Target Target::Best() { return Target(BestOf(SupportedBits())); }

std::vector<Target> Target::Supported() {
  std::vector<Target> targets;
  for (int64_t bits = SupportedBits(); bits != 0; bits &= bits - 1) {
    targets.push_back(Target(BestOf(bits)));
  }
  return targets;
}

absl::StatusOr<Target> Target::FromName(absl::string_view name) {
  if (const int64_t bit = internal::BestTargetNamed(name, SupportedBits()))
    return Target(bit);
  std::vector<absl::string_view> choices;
  for (const Target target : Supported()) choices.emplace_back(target.name());
  return internal::Invalid(
      "target \"", internal::Excerpt(name),
      "\" is unknown or not supported here; the choices are ",
      absl::StrJoin(choices, ", "));
}

const char* Target::name() const { return hwy::TargetName(bit_); }

}  // namespace pluck
