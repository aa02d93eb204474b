#include "pluck/dispatch/environment.h"

#include <cstdio>
#include <cstdlib>

#include "absl/status/statusor.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pluck/base/once.h"
#include "pluck/dispatch/profile_reader.h"

namespace pluck::internal {
namespace {

// One write keeps the lines of several threads apart. Unlike std::cerr, stderr
// is ready during static initialisation.
void PrintLine(const std::string& line) {
  const std::string text = line + '\n';
  std::fwrite(text.data(), 1, text.size(), stderr);
}

// NAME="value", escaped so that it stays on one line.
std::string Assignment(absl::string_view name, absl::string_view value) {
  return absl::StrCat(name, "=\"", absl::Utf8SafeCHexEscape(value), "\"");
}

void Ignore(absl::string_view name, absl::string_view value,
            absl::string_view reason, Environment& environment) {
  environment.warnings.push_back(
      absl::StrCat(Assignment(name, value), " is ignored: ", reason));
}

void SetTarget(absl::string_view name, Environment& environment) {
  if (const absl::StatusOr<Target> target = Target::FromName(name);
      target.ok()) {
    environment.target = *target;
    environment.forces_target = true;
    return;
  }
  const std::string choices =
      absl::StrJoin(Target::Supported(), ", ",
                    [](std::string* out, Target t) { out->append(t.name()); });
  Ignore("PLUCK_TARGET", name,
         absl::StrCat("the choices on this CPU are ", choices), environment);
}

// Must follow SetTarget, whose choice wins over the profile's.
void SetProfile(absl::string_view path, Environment& environment) {
  std::vector<std::string> skipped;
  const absl::StatusOr<Profile> profile =
      ReadProfileFile(std::string(path), environment.target, &skipped);
  if (!profile.ok()) {
    Ignore("PLUCK_PROFILE", path,
           absl::StrCat("it must be the path of a profile from `pluck tune` (",
                        profile.status().message(), ")"),
           environment);
    return;
  }
  environment.tuning = profile->tuning;
  if (!environment.forces_target) environment.target = profile->target;
  for (const std::string& warning : skipped) {
    environment.warnings.push_back(
        absl::StrCat(Assignment("PLUCK_PROFILE", path), ": ", warning));
  }
}

void SetThreads(absl::string_view text, Environment& environment) {
  size_t threads = 0;
  if (absl::SimpleAtoi(text, &threads) && threads > 0) {
    environment.threads = threads;
  } else {
    Ignore("PLUCK_NUM_THREADS", text, "it must be a whole number from 1 up",
           environment);
  }
}

void SetSpare(absl::string_view text, Environment& environment) {
  uint32_t mebibytes = 0;
  if (absl::SimpleAtoi(text, &mebibytes)) {
    environment.spare_bytes = size_t{mebibytes} << 20;
  } else {
    Ignore("PLUCK_SPARE_MIB", text, "it must be a whole number from 0 up",
           environment);
  }
}

void SetTrace(absl::string_view text, Environment& environment) {
  if (text == "1") {
    environment.trace = PrintLine;
  } else if (text != "0") {
    Ignore("PLUCK_TRACE", text, "the choices are 0 and 1", environment);
  }
}

absl::string_view Variable(const char* name) {
  return absl::NullSafeStringView(std::getenv(name));
}

Environment ReadEnvironment() {
  return ParseEnvironment({Variable("PLUCK_TARGET"), Variable("PLUCK_PROFILE"),
                           Variable("PLUCK_NUM_THREADS"),
                           Variable("PLUCK_TRACE"),
                           Variable("PLUCK_SPARE_MIB")});
}

void PrintWarnings(const Environment& environment) {
  for (const std::string& warning : environment.warnings) {
    PrintLine(absl::StrCat("pluck: warning: ", warning));
  }
}

}  // namespace

Environment ParseEnvironment(const EnvironmentVariables& variables) {
  Environment result;
  if (!variables.target.empty()) SetTarget(variables.target, result);
  if (!variables.profile.empty()) SetProfile(variables.profile, result);
  if (!variables.num_threads.empty()) SetThreads(variables.num_threads, result);
  if (!variables.trace.empty()) SetTrace(variables.trace, result);
  if (!variables.spare_mib.empty()) SetSpare(variables.spare_mib, result);
  return result;
}

const Environment& ThisEnvironment() {
  return Once([] { return ReadEnvironment(); }, PrintWarnings);
}

}  // namespace pluck::internal
