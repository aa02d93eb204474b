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

// One probe under two settings. In each bout they run back to back, in the
// order before, after, after, before. So both meet the same state of the
// machine, and neither is favoured by going first.
struct Duel {
  const Probe* probe;
  Context before;
  Context after;
  // Whether both have the same plan, so that one bout is enough.
  bool is_formality = false;

  // The shorter of each side's two times, for each bout. A disturbance only
  // ever adds time.
  std::vector<double> before_times = {};
  std::vector<double> after_times = {};
};

struct Budget {
  double seconds;
  int least_bouts;  // These are run even if they take longer.
};

// Runs bouts until every duel's outcome is clear, or the time is up. The duels
// that are not yet clear share the time equally.
absl::Status Race(Stopwatch& watch, Budget budget, std::vector<Duel>& duels);

// A call that takes this much longer counts as slower.
inline constexpr double kSlower = 0.05;

// Fewer bouts say nothing about the noise.
inline constexpr int kBoutsToTell = 4;

struct Difference {
  double before = 0;  // Median times.
  double after = 0;

  // The logarithm of the speed-up, so 0.03 is about 3% faster.
  double gain = 0;

  // The true gain is very likely within this of `gain`. It is infinite after
  // too few bouts.
  double noise = 0;
};

// Compares the two sides of a duel, bout by bout.
Difference Compare(const Duel& duel);

// The mean gain of several probes, with their total times.
Difference Combine(const std::vector<Difference>& parts);

// Whether a call with this gain takes kSlower longer, or more.
bool IsSlower(double gain);

}  // namespace pluck::tools

#endif  // PLUCK_TOOLS_TIMING_H_
