// Times two forms of one call against each other.

#ifndef PLUCK_BENCHMARKS_LOOPS_DUEL_H_
#define PLUCK_BENCHMARKS_LOOPS_DUEL_H_

#include <cstdint>
#include <functional>
#include <vector>

namespace pluck::benchmarks {

// Makes `count` calls, from number `first` on.
using Contender = std::function<void(int64_t first, int64_t count)>;

struct Outcome {
  // The median seconds for a call.
  double peer = 0;
  double pluck = 0;
  // The medians over the rounds of the peer's time over pluck's, and of pluck's
  // time less the peer's.
  double ratio = 0;
  double extra = 0;
};

// The contenders take short turns, so that a disturbance hits both alike. A
// ratio below `loss` gets more rounds, because a loss counts only if it
// repeats. If `after_idle`, each timed call follows 5 ms of sleep.
Outcome Duel(const Contender& peer, const Contender& pluck, double loss,
             bool after_idle);

double Median(std::vector<double> values);

}  // namespace pluck::benchmarks

#endif  // PLUCK_BENCHMARKS_LOOPS_DUEL_H_
