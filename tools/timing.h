// Times probes, and says how two sets of times compare and how surely.

#ifndef PLUCK_TOOLS_TIMING_H_
#define PLUCK_TOOLS_TIMING_H_

#include <vector>

#include "absl/status/statusor.h"
#include "pluck/tools/probe.h"

namespace pluck::tools {

// The tuner's only source of time, in seconds. Tests replace it.
class Stopwatch {
 public:
  virtual ~Stopwatch() = default;

  virtual double Now();

  // How long one call takes, once a first has warmed the caches.
  virtual absl::StatusOr<double> Time(const Probe& probe,
                                      const Context& context);
};

// A probe under some settings, and its time in each round.
struct Runner {
  const Probe* probe;
  Context context;
  std::vector<double> times;
};

struct Budget {
  double seconds;
  int least_rounds;  // These are run even if they take longer.
};

// The runners take turns, so that a disturbance hits them alike.
absl::Status Race(Stopwatch& watch, Budget budget,
                  std::vector<Runner>& runners);

// A call that takes this much longer counts as slower.
inline constexpr double kSlower = 0.05;

// Fewer rounds say nothing about the noise.
inline constexpr int kRoundsToTell = 6;

struct Difference {
  double before = 0;  // Median times.
  double after = 0;

  // The logarithm of the speed-up, so 0.03 is about 3% faster.
  double gain = 0;

  // The true gain is very likely within this of `gain`. It is infinite after
  // too few rounds.
  double noise = 0;
};

// Compares two runners of one race, round by round.
Difference Compare(const Runner& before, const Runner& after);

// The mean gain of several probes, with their total times.
Difference Combine(const std::vector<Difference>& parts);

// Whether a call with this gain takes kSlower longer, or more.
bool IsSlower(double gain);

}  // namespace pluck::tools

#endif  // PLUCK_TOOLS_TIMING_H_
