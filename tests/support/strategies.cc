#include "pluck/tests/support/strategies.h"

#include <algorithm>
#include <iterator>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "pluck/dispatch/access.h"
#include "pluck/kernels/internal/bags/bag_plan.h"
#include "pluck/kernels/internal/bags/dequantize.h"
#include "pluck/kernels/internal/gather/copy_plan.h"
#include "pluck/kernels/internal/groups/numbered_keys.h"
#include "pluck/kernels/internal/layout/row_copier.h"
#include "pluck/kernels/internal/masks/coordinate_plan.h"
#include "pluck/kernels/internal/masks/scan_plan.h"
#include "pluck/kernels/internal/ranks/rank_plan.h"
#include "pluck/kernels/internal/scatter/scatter_plan.h"
#include "pluck/tests/support/hosts.h"
#include "pluck/tests/support/registry.h"

namespace pluck::testing {
namespace {

// The words that start a part of a plan. Most come from the planners' own
// lists, so a new strategy is demanded as soon as it has a name.
std::vector<std::string> StrategiesOf(Target target) {
  std::vector<std::string> all = {"tiny",
                                  "compress",
                                  "slab groups",
                                  "shuffle",
                                  "slabs in registers",
                                  "direct bags",
                                  "merge runs",
                                  "converts",
                                  "fills",
                                  "prefetch tables",
                                  "padded",
                                  "decode by bits",
                                  "cut at a long dimension",
                                  "transposed tiles",
                                  "evenly spaced elements",
                                  "transposed bits",
                                  "prefetch rows",
                                  "dense copy to scratch",
                                  "dense copy in the output",
                                  "drops",
                                  "direct",
                                  "skips padding",
                                  "shared columns",
                                  "count by rows",
                                  "count by columns",
                                  "staged rows",
                                  "bar from maxima",
                                  "segments of rows",
                                  "picked updates",
                                  "weights",
                                  "copies of the counts",
                                  "prefetch places"};
  const auto add = [&](const auto& names, size_t first = 0) {
    all.insert(all.end(), std::begin(names) + first, std::end(names));
  };
  add(internal::kTraversalNames);
  add(internal::kSinkNames, 1);  // The trace omits the first sink.
  add(internal::kRowLoopNames);
  add(internal::kLineLoopNames);
  add(internal::kLookupFormNames, 1);  // And the first form.
  add(internal::kStoreModeNames);
  add(internal::kScanSourceNames);
  add(internal::kScanLoopNames);
  add(internal::kCoordinateOrderNames);
  add(internal::kOwnershipNames);
  add(internal::kUpdateReadNames);
  add(internal::kUpdateLoopNames);
  add(internal::kBagSourceNames);
  add(internal::kPackingNames);
  add(internal::kRankWayNames);
  add(internal::kNumberWayNames);
  if (internal::CompressionOf(internal::Access::Bit(target)) ==
      internal::Compression::kBytes) {
    all.emplace_back("decode by compress");
  }
  return all;
}

}  // namespace

std::vector<Context> StrategyLog::Watch(absl::Span<const Context> contexts) {
  std::vector<Context> watched;
  for (const Context& context : contexts) {
    std::set<std::string>& seen = seen_[context.target().name()];
    watched.push_back(context.WithTrace([&seen](const std::string& line) {
      if (absl::StrContains(line, "failed")) return;
      for (const absl::string_view part : absl::StrSplit(
               line.substr(line.find(": ")), absl::ByAnyChar(",;"))) {
        seen.emplace(absl::StripAsciiWhitespace(part));
      }
    }));
  }
  return watched;
}

std::vector<std::string> StrategyLog::Missing() const {
  std::vector<std::string> missing;
  for (const Target target : Target::Supported()) {
    const auto seen = seen_.find(target.name());
    for (const std::string& strategy : StrategiesOf(target)) {
      const auto is_it = [&](const std::string& part) {
        // In the trace, some names are followed by a number or by what is
        // copied.
        return part == strategy ||
               absl::StartsWith(part, strategy + " up to") ||
               absl::StartsWith(part, strategy + " of") ||
               (strategy == "prefetch rows" &&
                absl::StartsWith(part, "prefetch") &&
                absl::EndsWith(part, " rows"));
      };
      if (seen == seen_.end() ||
          std::none_of(seen->second.begin(), seen->second.end(), is_it)) {
        missing.push_back(absl::StrCat(target.name(), ": ", strategy));
      }
    }
  }
  return missing;
}

std::string StrategyLog::ReachTheRest() {
  constexpr int kRounds = 150;
  constexpr int kCasesInARound = 25;
  std::vector<Context> contexts;
  for (const Target target : Target::Supported()) {
    contexts.push_back(
        Context().WithTarget(target).WithExecutor(BackwardsExecutor()));
  }
  contexts = Watch(contexts);
  for (int round = 0; round < kRounds && !Missing().empty(); ++round) {
    std::string failure = CheckEveryOperator(
        round * kCasesInARound, (round + 1) * kCasesInARound, contexts);
    if (!failure.empty()) return failure;
  }
  return absl::StrJoin(Missing(), "\n");
}

}  // namespace pluck::testing
