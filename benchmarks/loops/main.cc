// Races pluck against the plain loops that a C++ user would write, on calls
// drawn from a seed. docs/performance.md has the method.

#include <algorithm>
#include <cmath>
#include <cstring>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include "absl/flags/flag.h"
#include "absl/flags/parse.h"
#include "absl/flags/usage.h"
#include "absl/flags/usage_config.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "pluck/base/status.h"
#include "pluck/benchmarks/loops/drawn_call.h"
#include "pluck/benchmarks/loops/duel.h"
#include "pluck/dispatch/profile.h"
#include "pluck/dispatch/tbb_context.h"

namespace pluck::benchmarks {

// A flag's range is "LEAST-MOST", or one number.
bool AbslParseFlag(absl::string_view text, Range* range, std::string* error) {
  const std::pair<absl::string_view, absl::string_view> ends =
      absl::StrSplit(text, absl::MaxSplits('-', 1));
  *error = "a range is LEAST-MOST or one number, from 1 to 2^32";
  return absl::SimpleAtoi(ends.first, &range->least) &&
         absl::SimpleAtoi(absl::StrContains(text, '-') ? ends.second : text,
                          &range->most) &&
         range->least >= 1 && range->least <= range->most &&
         range->most <= int64_t{1} << 32;
}

std::string AbslUnparseFlag(Range range) {
  return absl::StrCat(range.least, "-", range.most);
}

constexpr Ranges kDefaults;

}  // namespace pluck::benchmarks

using pluck::benchmarks::kDefaults;
using pluck::benchmarks::Range;

ABSL_FLAG(uint32_t, seed, 1, "The seed that the calls are drawn from.");
ABSL_FLAG(uint32_t, calls, 60, "The calls to draw for each operator.");
ABSL_FLAG(std::vector<std::string>, only, {},
          "The operators to race, such as Gather,Scatter. By default, all.");
ABSL_FLAG(Range, width, kDefaults.width, "The elements in a row.");
ABSL_FLAG(Range, table_bytes, kDefaults.table_bytes, "The bytes in a table.");
ABSL_FLAG(Range, picks, kDefaults.picks,
          "The indices in a call, or the elements that it scans.");
ABSL_FLAG(Range, bag, kDefaults.bag, "The mean number of indices in a bag.");
ABSL_FLAG(
    uint32_t, threads, 1,
    "pluck's threads. With more than 1, the peer is pluck on one thread.");
ABSL_FLAG(bool, after_idle, false, "Times each call after 5 ms of sleep.");
ABSL_FLAG(std::vector<std::string>, profiles, {},
          "Tuning profiles. If there are any, the peer is pluck with whichever "
          "of them is fastest on the call.");
ABSL_FLAG(bool, every_call, false, "Prints every call, not only the losses.");

namespace pluck::benchmarks {
namespace {

// Calls of fewer picks than this are judged by the time that pluck adds.
constexpr int64_t kLargeCall = 1024;
constexpr int64_t kSmallCall = 256;

constexpr double kLoss = 0.95;

struct Peer {
  std::string name;
  std::optional<Context> context;  // None for the plain loop.
};

std::string BytesWritten(const DrawnCall& call) {
  std::string bytes;
  for (const absl::Span<uint8_t> part : call.written)
    bytes.append(part.begin(), part.end());
  return bytes;
}

// Runs both forms from the same state, and returns pluck's plan.
absl::StatusOr<std::string> CheckedPlan(const DrawnCall& call,
                                        const Context& context) {
  const std::string before = BytesWritten(call);
  call.loop(0);
  const std::string expected = BytesWritten(call);
  const char* next = before.data();
  for (const absl::Span<uint8_t> part : call.written) {
    std::memcpy(part.data(), next, part.size());
    next += part.size();
  }
  std::string plan;
  PLUCK_RETURN_IF_ERROR(
      call.pluck(context.WithTrace([&](const std::string& line) {
        plan = line.substr(line.find(": ") + 2);
      }),
                 0));
  if (BytesWritten(call) == expected) return plan;
  return absl::InternalError(
      absl::StrCat("pluck and the loop disagree on ", call.name));
}

template <typename Function>
Contender Rotating(int64_t variants, const Function& function) {
  return [=](int64_t first, int64_t count) {
    for (int64_t variant = first % variants; count > 0; --count) {
      function(variant);
      if (++variant == variants) variant = 0;
    }
  };
}

Contender ContenderFor(const DrawnCall& call,
                       const std::optional<Context>& context) {
  if (!context) return Rotating(call.variants, std::cref(call.loop));
  return Rotating(call.variants, [&call, on = *context](int64_t variant) {
    call.pluck(on, variant).IgnoreError();
  });
}

// One operator's row of the summary.
class Summary {
 public:
  void Add(const DrawnCall& call, const Outcome& outcome) {
    if (call.size >= kLargeCall) ratios_.push_back(outcome.ratio);
    if (call.size <= kSmallCall) extras_.push_back(outcome.extra * 1e9);
  }

  static constexpr char kHeading[] =
      "| operator | calls from 1,024 picks | mean ratio | worst | "
      "calls of up to 256 | median ns added |\n|---|---|---|---|---|---|\n";

  std::string Row(const char* name) const {
    std::string row = absl::StrFormat("| %s | %d | ", name, ratios_.size());
    double logs = 0;
    for (const double ratio : ratios_) logs += std::log(ratio);
    row += ratios_.empty()
               ? "| "
               : absl::StrFormat(
                     "%.2f | %.2f ",
                     std::exp(logs / static_cast<double>(ratios_.size())),
                     *std::min_element(ratios_.begin(), ratios_.end()));
    absl::StrAppendFormat(&row, "| %d | ", extras_.size());
    if (!extras_.empty()) absl::StrAppendFormat(&row, "%.0f ", Median(extras_));
    return row + "|\n";
  }

 private:
  std::vector<double> ratios_;
  std::vector<double> extras_;
};

absl::Status Race(const char* name, const DrawnCall& call,
                  const Context& context, const std::vector<Peer>& peers,
                  Summary& summary) {
  PLUCK_ASSIGN_OR_RETURN(const std::string plan, CheckedPlan(call, context));
  const Peer* fastest = nullptr;
  Outcome worst;
  for (const Peer& peer : peers) {
    const Outcome outcome = Duel(
        ContenderFor(call, peer.context), ContenderFor(call, context),
        call.size >= kLargeCall ? kLoss : 0, absl::GetFlag(FLAGS_after_idle));
    if (fastest == nullptr || outcome.ratio < worst.ratio) {
      fastest = &peer;
      worst = outcome;
    }
  }
  summary.Add(call, worst);
  if (absl::GetFlag(FLAGS_every_call) ||
      (call.size >= kLargeCall && worst.ratio < kLoss)) {
    std::cout
        << absl::StrFormat("x%.2f %s %s: %s %.3f us, pluck %.3f us; %s",
                           worst.ratio, name, call.name, fastest->name,
                           worst.peer * 1e6, worst.pluck * 1e6, plan)
        << std::endl;  // NOLINT(performance-avoid-endl): it shows progress.
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Peer>> PeersOf(const Context& context) {
  std::vector<Peer> peers;
  for (const std::string& path : absl::GetFlag(FLAGS_profiles)) {
    PLUCK_ASSIGN_OR_RETURN(const Context tuned, LoadProfile(context, path));
    peers.push_back({path, tuned});
  }
  if (!peers.empty()) return peers;
  if (context.Concurrency() > 1)
    return std::vector<Peer>{{"serial", Context()}};
  return std::vector<Peer>{{"loop", std::nullopt}};
}

absl::StatusOr<std::vector<Operator>> ChosenOperators() {
  std::vector<Operator> all;
  for (const auto family :
       {IndexOperators(), MaskOperators(), RankOperators(), GroupOperators()})
    all.insert(all.end(), family.begin(), family.end());
  std::vector<Operator> chosen;
  for (const std::string& name : absl::GetFlag(FLAGS_only)) {
    const auto found =
        std::find_if(all.begin(), all.end(),
                     [&](const auto& op) { return op.name == name; });
    if (found == all.end()) {
      std::string names;
      for (const Operator& op : all) absl::StrAppend(&names, " ", op.name);
      return internal::Invalid(name, " is not one of", names);
    }
    chosen.push_back(*found);
  }
  return chosen.empty() ? all : chosen;
}

absl::Status Run() {
  const Context context = TbbContext(absl::GetFlag(FLAGS_threads));
  if (context.Concurrency() != absl::GetFlag(FLAGS_threads)) {
    return internal::Invalid("--threads must be from 1 to ",
                             TbbContext(0).Concurrency(), " here");
  }
  PLUCK_ASSIGN_OR_RETURN(const std::vector<Peer> peers, PeersOf(context));
  PLUCK_ASSIGN_OR_RETURN(const std::vector<Operator> operators,
                         ChosenOperators());
  PLUCK_ASSIGN_OR_RETURN(
      Inputs inputs,
      Inputs::Make({absl::GetFlag(FLAGS_width),
                    absl::GetFlag(FLAGS_table_bytes),
                    absl::GetFlag(FLAGS_picks), absl::GetFlag(FLAGS_bag)}));
  std::string table = Summary::kHeading;
  for (const Operator& op : operators) {
    Summary summary;
    for (uint32_t number = 0; number < absl::GetFlag(FLAGS_calls); ++number) {
      std::vector<uint32_t> words(op.name, op.name + std::strlen(op.name));
      words.insert(words.end(), {absl::GetFlag(FLAGS_seed), number});
      std::seed_seq seed(words.begin(), words.end());
      inputs.Start(seed);
      PLUCK_RETURN_IF_ERROR(
          Race(op.name, op.draw(inputs), context, peers, summary));
    }
    table += summary.Row(op.name);
  }
  std::cout << "\n" << table;
  return absl::OkStatus();
}

}  // namespace
}  // namespace pluck::benchmarks

int main(int argc, char** argv) {
  absl::SetProgramUsageMessage(
      "Races pluck against plain C++ loops, on calls drawn at random.");
  absl::FlagsUsageConfig usage;
  usage.contains_help_flags = [](absl::string_view file) {
    return absl::EndsWith(file, "loops/main.cc");
  };
  absl::SetFlagsUsageConfig(usage);
  if (const auto words = absl::ParseCommandLine(argc, argv); words.size() > 1) {
    std::cerr << "'" << words[1] << "' is not a flag. See --help.\n";
    return 2;
  }
  const absl::Status status = pluck::benchmarks::Run();
  if (!status.ok()) std::cerr << status.message() << "\n";
  return status.ok() ? 0 : 1;
}
