// The `pluck` command: reads its arguments and picks what to run.

#include <unistd.h>

#include <cstdlib>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include "absl/flags/flag.h"
#include "absl/flags/parse.h"
#include "absl/flags/usage.h"
#include "absl/flags/usage_config.h"
#include "absl/strings/match.h"
#include "pluck/base/status.h"
#include "pluck/base/version.h"
#include "pluck/dispatch/access.h"
#include "pluck/dispatch/environment.h"
#include "pluck/dispatch/profile.h"
#include "pluck/dispatch/tbb_context.h"
#include "pluck/dispatch/tuning.h"
#include "pluck/tools/commands.h"
#include "pluck/tools/replace_file.h"
#include "pluck/tools/tune.h"

ABSL_FLAG(std::optional<int64_t>, axis, std::nullopt,
          "gather: the axis; 0 if not given.");
ABSL_FLAG(
    std::optional<std::string>, layout, std::nullopt,
    "nonzero: onnx for [rank,N] (the default), torch for [N,rank], or flat.");
ABSL_FLAG(std::optional<double>, seconds, std::nullopt,
          "tune: how long to measure; 30 if not given.");
ABSL_FLAG(bool, explain, false,
          "gather, nonzero: also report the plan that ran.");
ABSL_FLAG(std::string, out, "",
          "The file to write: a .npy file, or for tune a profile.");
ABSL_FLAG(std::string, target, "",
          "The SIMD target, from `pluck info`. If not given, PLUCK_TARGET, the "
          "profile's or the best.");
ABSL_FLAG(int64_t, threads, 0,
          "The most threads to use; 0 means PLUCK_NUM_THREADS, or every core.");
ABSL_FLAG(std::string, profile, "",
          "A profile from `pluck tune`; PLUCK_PROFILE if not given.");

namespace pluck::tools {
namespace {

using internal::Invalid;

constexpr const char* kUsage = R"(selects data from tensors.

  pluck gather DATA.npy INDICES.npy [--axis=N] [--out=FILE] [--explain]
  pluck nonzero DATA.npy [--layout=onnx|torch|flat] [--out=FILE] [--explain]
  pluck info
  pluck tune [--seconds=N] [--out=FILE]

Each also takes --target=NAME, --threads=N and --profile=FILE.)";

absl::StatusOr<Context> MakeContext() {
  const int64_t threads = absl::GetFlag(FLAGS_threads);
  if (threads < 0) return Invalid("--threads=", threads, " is negative");
  Context context = TbbContext(threads);
  if (const std::string path = absl::GetFlag(FLAGS_profile); !path.empty()) {
    std::vector<std::string> warnings;
    PLUCK_ASSIGN_OR_RETURN(context, LoadProfile(context, path, &warnings));
    for (const std::string& warning : warnings)
      std::cerr << "pluck: warning: " << path << ": " << warning << "\n";
  }
  if (absl::GetFlag(FLAGS_target).empty()) return context;
  PLUCK_ASSIGN_OR_RETURN(const Target target,
                         Target::FromName(absl::GetFlag(FLAGS_target)));
  return context.WithTarget(target);
}

absl::StatusOr<Layout> LayoutFlag() {
  const std::string name = absl::GetFlag(FLAGS_layout).value_or("onnx");
  if (name == "onnx") return Layout::kRankByCount;
  if (name == "torch") return Layout::kCountByRank;
  if (name == "flat") return Layout::kFlat;
  return Invalid("--layout must be onnx, torch or flat, not \"", name, "\"");
}

absl::Status RunTune(const Context& context, const std::string& out) {
  const double seconds = absl::GetFlag(FLAGS_seconds).value_or(30);
  if (!(seconds >= 0 && seconds <= 3600))
    return Invalid("--seconds=", seconds, " is outside [0, 3600]");
  // A trace would be timed along with the calls. And PLUCK_PROFILE is often the
  // profile that is being replaced, so it must not be the starting point.
  Context start = context.WithTrace(nullptr);
  if (absl::GetFlag(FLAGS_profile).empty())
    start = internal::Access::WithTuning(start, internal::DefaultTuning());
  const bool choose_target = absl::GetFlag(FLAGS_target).empty() &&
                             !internal::ThisEnvironment().forces_target;
  PLUCK_ASSIGN_OR_RETURN(const std::string profile,
                         Tune(start, choose_target, seconds, std::cerr));
  if (!out.empty()) return ReplaceFile(out, {profile});
  std::cout << profile;
  return absl::OkStatus();
}

absl::Status CheckFlagsSuit(const std::string& command) {
  if (absl::GetFlag(FLAGS_axis) && command != "gather")
    return Invalid("--axis is only for gather");
  if (absl::GetFlag(FLAGS_layout) && command != "nonzero")
    return Invalid("--layout is only for nonzero");
  if (absl::GetFlag(FLAGS_seconds) && command != "tune")
    return Invalid("--seconds is only for tune");
  if (absl::GetFlag(FLAGS_explain) && command != "gather" &&
      command != "nonzero")
    return Invalid("--explain is only for gather and nonzero");
  if (!absl::GetFlag(FLAGS_out).empty() && command == "info")
    return Invalid("info writes no file");
  return absl::OkStatus();
}

absl::Status Run(const std::vector<std::string>& words) {
  const auto is = [&](const char* command, size_t files) {
    return words.size() == files + 1 && words[0] == command;
  };
  if (!is("gather", 2) && !is("nonzero", 1) && !is("info", 0) &&
      !is("tune", 0)) {
    return Invalid("expected one of these commands. pluck ", kUsage);
  }
  PLUCK_RETURN_IF_ERROR(CheckFlagsSuit(words[0]));
  PLUCK_ASSIGN_OR_RETURN(const Context context, MakeContext());
  const Outputs outputs = {absl::GetFlag(FLAGS_out),
                           absl::GetFlag(FLAGS_explain)};
  if (is("tune", 0)) return RunTune(context, outputs.path);
  if (is("gather", 2))
    return RunGather(context, words[1], words[2],
                     absl::GetFlag(FLAGS_axis).value_or(0), outputs);
  if (is("nonzero", 1)) {
    PLUCK_ASSIGN_OR_RETURN(const Layout layout, LayoutFlag());
    return RunNonZero(context, words[1], layout, outputs);
  }
  PrintInfo(context);
  return absl::OkStatus();
}

}  // namespace
}  // namespace pluck::tools

int main(int argc, char** argv) {
  // Under `bazel run`, paths are relative to where the user is.
  const char* const directory = std::getenv("BUILD_WORKING_DIRECTORY");
  if (directory != nullptr && chdir(directory) != 0) return 1;
  absl::FlagsUsageConfig config;
  config.version_string = [] {
    return absl::StrCat("pluck ", pluck::Version(), "\n");
  };
  config.contains_help_flags = [](absl::string_view file) {
    return absl::EndsWith(file, "tools/main.cc");
  };
  absl::SetFlagsUsageConfig(config);
  absl::SetProgramUsageMessage(pluck::tools::kUsage);
  const std::vector<char*> words = absl::ParseCommandLine(argc, argv);
  const absl::Status status =
      pluck::tools::Run({words.begin() + 1, words.end()});
  if (!status.ok()) std::cerr << "pluck: " << status.message() << "\n";
  return status.ok() && std::cout.flush() ? 0 : 1;
}
