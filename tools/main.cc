// The `pluck` command: reads its arguments and picks what to run.

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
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
#include "pluck/tools/file_probe.h"
#include "pluck/tools/replace_file.h"
#include "pluck/tools/timing.h"
#include "pluck/tools/tune.h"

namespace {

// Empty only if its flag is not given. A script's `--verify=$UNSET` must fail,
// not go on to tune.
struct PathFlag {
  std::string path;
};

bool AbslParseFlag(absl::string_view text, PathFlag* flag, std::string* error) {
  flag->path = std::string(text);
  if (text.empty()) *error = "it needs the path of a profile";
  return !text.empty();
}

std::string AbslUnparseFlag(const PathFlag& flag) {
  return flag.path.empty() ? "none" : flag.path;
}

}  // namespace

ABSL_FLAG(std::optional<int64_t>, axis, std::nullopt,
          "gather, and tune with two files: the axis; 0 if not given.");
ABSL_FLAG(
    std::optional<std::string>, layout, std::nullopt,
    "nonzero: onnx for [rank,N] (the default), torch for [N,rank], or flat.");
ABSL_FLAG(std::optional<double>, seconds, std::nullopt,
          "tune: how long to measure; 30 if not given.");
ABSL_FLAG(PathFlag, verify, {},
          "tune: judge this profile against the defaults, and write none.");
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
  pluck tune [FILES] [--seconds=N] [--out=FILE]
  pluck tune [FILES] [--seconds=N] --verify=FILE

FILES is a call of your own to tune for: DATA.npy for NonZero, DATA.npy
INDICES.npy [--axis=N] for Gather, or DATA.npy MASK.npy [--axis=N] for Compress.

Each command also takes --target=NAME, --threads=N and --profile=FILE.)";

absl::StatusOr<Context> MakeContext() {
  const int64_t threads = absl::GetFlag(FLAGS_threads);
  if (threads < 0) return Invalid("--threads=", threads, " is negative");
  Context context = TbbContext(threads);
  const std::string verify = absl::GetFlag(FLAGS_verify).path;
  // A profile is judged by itself, not with the target of PLUCK_PROFILE.
  if (!verify.empty() && !internal::ThisEnvironment().forces_target)
    context = context.WithTarget(Target::Best());
  const std::string path =
      verify.empty() ? absl::GetFlag(FLAGS_profile) : verify;
  if (!path.empty()) {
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

absl::Status RunTune(const Context& context,
                     const std::vector<std::string>& files) {
  TuneOptions options;
  options.seconds = absl::GetFlag(FLAGS_seconds).value_or(options.seconds);
  if (!(options.seconds >= 0 && options.seconds <= 3600))
    return Invalid("--seconds=", options.seconds, " is outside [0, 3600]");
  options.choose_target = absl::GetFlag(FLAGS_target).empty() &&
                          !internal::ThisEnvironment().forces_target;
  options.path = absl::GetFlag(FLAGS_out);
  for (const std::string& file : files) {
    if (AreOneFile(file, options.path))
      return Invalid("--out=", options.path, " would replace the input ", file);
  }
  // A trace would be timed along with the calls.
  Context start = context.WithTrace(nullptr);
  if (!files.empty()) {
    PLUCK_ASSIGN_OR_RETURN(
        Probe probe, ProbeOfFiles(start, files, absl::GetFlag(FLAGS_axis)));
    options.own.push_back(std::move(probe));
  }
  Stopwatch watch;
  if (!absl::GetFlag(FLAGS_verify).path.empty())
    return Verify(watch, start, options, std::cout);
  // PLUCK_PROFILE is often the profile that is being replaced, so it must not
  // be the starting point.
  if (absl::GetFlag(FLAGS_profile).empty()) {
    start = internal::Access::WithTuning(start, internal::DefaultTuning());
    if (options.choose_target) start = start.WithTarget(Target::Best());
  }
  return Tune(watch, start, options, std::cout, std::cerr);
}

absl::Status CheckFlagsSuit(const std::string& command, size_t files) {
  if (absl::GetFlag(FLAGS_axis) && files != 2)
    return Invalid("--axis is only for gather, and for tune with two files");
  if (!absl::GetFlag(FLAGS_verify).path.empty()) {
    if (command != "tune") return Invalid("--verify is only for tune");
    if (!absl::GetFlag(FLAGS_out).empty() ||
        !absl::GetFlag(FLAGS_profile).empty())
      return Invalid("--verify takes neither --out nor --profile");
  }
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
  const bool tunes = is("tune", 0) || is("tune", 1) || is("tune", 2);
  if (!is("gather", 2) && !is("nonzero", 1) && !is("info", 0) && !tunes) {
    return Invalid("expected one of these commands. pluck ", kUsage);
  }
  PLUCK_RETURN_IF_ERROR(CheckFlagsSuit(words[0], words.size() - 1));
  PLUCK_ASSIGN_OR_RETURN(const Context context, MakeContext());
  const Outputs outputs = {absl::GetFlag(FLAGS_out),
                           absl::GetFlag(FLAGS_explain)};
  if (tunes) return RunTune(context, {words.begin() + 1, words.end()});
  if (!outputs.path.empty()) PLUCK_RETURN_IF_ERROR(CheckWritable(outputs.path));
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

// Inputs are mapped, so this signal is how a failure to read them arrives.
void OnBusError(int /*signal*/) {
  constexpr absl::string_view kMessage =
      "pluck: an input file was cut short or became unreadable while in use\n";
  [[maybe_unused]] const ssize_t written =
      write(STDERR_FILENO, kMessage.data(), kMessage.size());
  _exit(1);
}

}  // namespace
}  // namespace pluck::tools

int main(int argc, char** argv) {
  // Under `bazel run`, paths are relative to where the user is.
  const char* const directory = std::getenv("BUILD_WORKING_DIRECTORY");
  if (directory != nullptr && chdir(directory) != 0) return 1;
  std::signal(SIGBUS, pluck::tools::OnBusError);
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
