#include "pluck/dispatch/target.h"

#include "pluck/dispatch/compiled_targets.h"

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "hwy/targets.h"
#include "pluck/base/status.h"

namespace pluck {
namespace {

// Highway asks the CPU anew on each call, which takes 30 microseconds in a VM.
// The baseline is what the rest of the program runs on, so it always counts.
int64_t SupportedBits() {
  static const int64_t bits =
      (hwy::SupportedTargets() & HWY_TARGETS) | HWY_STATIC_TARGET;
  return bits;
}

// Lower bits are better targets.
int64_t BestOf(int64_t bits) { return bits & -bits; }

}  // namespace

Target Target::Best() { return Target(BestOf(SupportedBits())); }

std::vector<Target> Target::Supported() {
  std::vector<Target> targets;
  for (int64_t bits = SupportedBits(); bits != 0; bits &= bits - 1) {
    targets.push_back(Target(BestOf(bits)));
  }
  return targets;
}

absl::StatusOr<Target> Target::FromName(absl::string_view name) {
  std::vector<absl::string_view> choices;
  for (const Target target : Supported()) {
    if (absl::EqualsIgnoreCase(name, target.name())) return target;
    choices.emplace_back(target.name());
  }
  return internal::Invalid(
      "target \"", name,
      "\" is unknown or not supported here; the choices are ",
      absl::StrJoin(choices, ", "));
}

const char* Target::name() const { return hwy::TargetName(bit_); }

}  // namespace pluck
