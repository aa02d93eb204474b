// The tuner's decisions, on made-up times.

#include "pluck/tools/tune.h"

#include <functional>
#include <random>
#include <set>
#include <sstream>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "gtest/gtest.h"
#include "pluck/dispatch/access.h"
#include "pluck/dispatch/profile.h"
#include "pluck/tools/probe_pool.h"
#include "pluck/tools/report.h"
#include "pluck/tools/search.h"
#include "pluck/tools/settings.h"
#include "pluck/tools/timing.h"

namespace pluck::tools {
namespace {

using absl::StrContains;
using internal::DefaultTuning;
using internal::Tuning;
using internal::TuningOf;

// A call takes as many milliseconds as `cost` says.
struct FakeWatch : Stopwatch {
  using Cost = std::function<double(const std::string& kind, const Tuning&)>;
  explicit FakeWatch(Cost cost = [](auto&, auto&) { return 1.0; })
      : cost(std::move(cost)) {}

  double Now() override { return now; }
  absl::StatusOr<double> Time(const Probe& probe,
                              const Context& context) override {
    kinds.insert(probe.kind);
    const double time = cost(probe.kind, TuningOf(context)) / 1000;
    now += time;
    return time;
  }

  Cost cost;
  double now = 0;
  std::set<std::string> kinds;
};

const Probes& AllProbes() {
  static ProbePool pool = *ProbePool::Make();
  static const Probes probes = pool.Draw();
  return probes;
}

Context Loaded(const std::string& lines) {
  return *ParseProfile(Context(), "version = 1\n" + lines);
}

Finding Find(FakeWatch& watch, Key key, const Context& context = Loaded("")) {
  return *Search(watch, {0, 9}, context, key, AllProbes());
}

// Its byte compress, if any, is off.
Context TableDecoder() { return Loaded("compress_decoder = 0"); }

Difference Outcome(FakeWatch& watch, double seconds) {
  std::vector<Duel> duels = {
      {AllProbes().data(), Loaded(""), Loaded("tile_bytes = 7")}};
  EXPECT_TRUE(Race(watch, {seconds, kBoutsToTell}, duels).ok());
  return Compare(duels[0]);
}

TEST(Race, FindsAGainThatDisturbancesDwarf) {
  // The machine's speed jumps every 20 calls or so, and one call in four is
  // interrupted.
  std::mt19937 random(1);
  double slowdown = 1;
  FakeWatch watch([&](auto&, auto& t) {
    if (random() % 20 == 0) slowdown = 1 + static_cast<double>(random() % 3);
    return slowdown * (random() % 4 == 0 ? 3 : 1) *
           (t.tile_bytes == 7 ? 0.9 : 1);
  });
  const Difference difference = Outcome(watch, 1);
  EXPECT_NEAR(difference.gain, 0.105, 0.01);
  EXPECT_LT(difference.noise, 0.025);
}

TEST(Race, StopsOnceTheOutcomeIsClear) {
  FakeWatch watch;
  EXPECT_EQ(Outcome(watch, 1).gain, 0);
  EXPECT_LT(watch.now, 0.1);
}

TEST(Search, TakesAClearGainButNotASmallOne) {
  for (const double cost : {0.8, 0.99}) {
    FakeWatch watch(
        [&](auto&, auto& t) { return t.prefetch_rows == 16 ? cost : 1; });
    const Finding finding =
        Find(watch, &Tuning::prefetch_rows, Loaded("prefetch_rows = 64"));
    EXPECT_EQ(finding.outcome,
              cost < 0.9 ? Finding::kChanged : Finding::kNoGain);
    EXPECT_EQ(TuningOf(finding.rival).prefetch_rows, 16);
  }
}

TEST(Search, RefusesAGainForNonZeroThatSlowsCompress) {
  FakeWatch watch([](auto& kind, auto& t) {
    if (t.sparse_word_bits == DefaultTuning().sparse_word_bits) return 1.0;
    return kind == "Compress, 4-byte rows, 4% hits" ? 2.4 : 0.5;
  });
  EXPECT_EQ(Find(watch, &Tuning::sparse_word_bits, TableDecoder()).outcome,
            Finding::kHarmful);
}

TEST(Search, LeavesABadValueThatSuitsOneProbe) {
  FakeWatch watch([](auto& kind, auto& t) {
    if (t.stream_min_bytes != 0) return 1.0;
    return kind == "Gather, wide rows, 3 MiB out" ? 0.8 : 2.0;
  });
  const Finding finding =
      Find(watch, &Tuning::stream_min_bytes, Loaded("stream_min_bytes = 0"));
  EXPECT_EQ(finding.outcome, Finding::kChanged);
  EXPECT_GT(TuningOf(finding.rival).stream_min_bytes, 8 * kMiB);
}

TEST(Search, ReportsNoise) {
  std::mt19937 random(1);
  FakeWatch watch([&](auto&, auto&) { return 1.0 + random() % 100; });
  const Key key = &Tuning::memcpy_min_bytes;
  const Finding finding = Find(watch, key);
  EXPECT_EQ(finding.outcome, Finding::kTooNoisy);
  EXPECT_TRUE(StrContains(FindingLine(Context(), key, finding), "too noisy"));
}

TEST(Search, TimesNoKeyThatIsIgnored) {
  FakeWatch watch;
  const Context oldest = Loaded("").WithTarget(Target::Supported().back());
  EXPECT_EQ(Find(watch, &Tuning::compress_decoder, oldest).outcome,
            Finding::kIgnored);
  EXPECT_EQ(Find(watch, &Tuning::parallel_min_bytes).outcome,
            Finding::kIgnored);
  EXPECT_TRUE(watch.kinds.empty());

  // A target heeds exactly one of the two keys of the decoder.
  const Context best = Loaded("compress_decoder = 1");
  EXPECT_NE(Find(watch, &Tuning::compress_decoder, best).outcome,
            Find(watch, &Tuning::sparse_word_bits, best).outcome);
}

TEST(Search, HasProbesForEveryOtherKey) {
  const Context context = Loaded(
      "compress_decoder = 0\nprefetch_min_bytes = 1000000\n"
      "memcpy_min_bytes = 1000000");
  for (const Key key : TunedKeys()) {
    if (key == kTarget || key == &Tuning::compress_decoder ||
        key == &Tuning::parallel_min_bytes ||
        key == &Tuning::scatter_split_bytes)
      continue;
    FakeWatch watch;
    EXPECT_EQ(Find(watch, key, context).outcome, Finding::kNoGain)
        << NameOf(key);
  }
}

TEST(Tune, DropsOnlyTheChangeThatSlowsAnotherKind) {
  // The user's call likes both changes, and a built-in kind suffers from one.
  TuneOptions options = {20, false};
  for (const Probe& probe : AllProbes()) {
    if (probe.kind == "Gather, 64-byte rows of 128 MiB")
      options.own = {{"mine\ntile_bytes = 1", probe.run}};
  }
  FakeWatch watch([](auto& kind, auto& t) {
    if (absl::StartsWith(kind, "mine"))
      return (t.prefetch_rows == 16 ? 0.5 : 1) *
             (t.memcpy_min_bytes == 777 ? 0.5 : 1);
    return kind == "Gather, 8-byte rows of 128 MiB" && t.prefetch_rows == 16
               ? 1.06
               : 1;
  });
  std::ostringstream out, progress;
  ASSERT_TRUE(
      Tune(watch, Loaded("memcpy_min_bytes = 777"), options, out, progress)
          .ok());
  EXPECT_TRUE(StrContains(progress.str(), "dropped prefetch_rows = 16"))
      << progress.str();
  EXPECT_EQ(KeysThatDiffer(*ParseProfile(Context(), out.str()), Loaded("")),
            std::vector<Key>{&Tuning::memcpy_min_bytes});
  EXPECT_LE(watch.now, 20);
}

TEST(Tune, RecoversFromABadStoreModeAndABadPrefetchDistance) {
  FakeWatch watch([](auto&, auto& t) {
    return (t.stream_min_bytes == 0 ? 1.5 : 1) *
           (t.prefetch_rows <= 1 ? 1.5 : 1);
  });
  std::ostringstream out, progress;
  ASSERT_TRUE(Tune(watch, Loaded("stream_min_bytes = 0\nprefetch_rows = 1"),
                   {20, false}, out, progress)
                  .ok());
  const Context tuned = *ParseProfile(Context(), out.str());
  EXPECT_GT(TuningOf(tuned).stream_min_bytes, 0);
  EXPECT_GT(TuningOf(tuned).prefetch_rows, 1);
  // The search found them, and not only the final check.
  EXPECT_FALSE(StrContains(progress.str(), "dropped")) << progress.str();
}

TEST(Tune, ChecksThePathBeforeMeasuring) {
  FakeWatch watch;
  std::ostringstream out;
  const absl::Status status =
      Tune(watch, Context(), {1, true, {}, "no/such/profile"}, out, out);
  EXPECT_TRUE(StrContains(status.message(), "cannot write no/such/profile"));
  EXPECT_TRUE(watch.kinds.empty());
}

TEST(Verify, FailsOnlyIfTheLossRepeats) {
  for (const int slow_calls : {5, 1000}) {
    int calls = 0;
    FakeWatch watch([&](auto& kind, auto& t) {
      return kind == "NonZero, 4% hits" && t.tile_bytes == 7 &&
                     ++calls <= slow_calls
                 ? 1.06
                 : 1;
    });
    std::ostringstream out;
    EXPECT_EQ(Verify(watch, Loaded("tile_bytes = 7"), {0}, out).ok(),
              slow_calls == 5);
    EXPECT_TRUE(
        StrContains(out.str(), slow_calls == 5 ? "verdict: 0" : "verdict: 1"));
  }
}

TEST(ProfileText, LoadsAsWhatWasMeasured) {
  for (const Key key : TunedKeys()) {
    for (const Context& tuned : Candidates(Loaded(""), key)) {
      std::vector<std::string> warnings;
      const auto loaded =
          ParseProfile(Context(), ProfileText(tuned, {key}, {}), &warnings);
      ASSERT_TRUE(loaded.ok()) << loaded.status();
      EXPECT_TRUE(KeysThatDiffer(*loaded, tuned).empty())
          << Setting(tuned, key);
      EXPECT_TRUE(warnings.empty());
    }
  }
}

}  // namespace
}  // namespace pluck::tools
