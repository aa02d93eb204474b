#include "pluck/benchmarks/loops/duel.h"

#include <algorithm>
#include <chrono>
#include <thread>

namespace pluck::benchmarks {
namespace {

constexpr double kTurnSeconds = 1.5e-3;
constexpr int kRounds = 5;
constexpr int kRoundsForALoss = 15;

class Turns {
 public:
  explicit Turns(bool after_idle) : after_idle_(after_idle) {}

  // Returns the seconds for one call. The first calls are not timed: they bring
  // the caches to the state in which this contender leaves them.
  double Take(const Contender& contender) {
    if (after_idle_) {
      Time(contender, 1);
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
      return Time(contender, 1);
    }
    int64_t count = 1;
    while (Time(contender, count) < kTurnSeconds / 4) count *= 2;
    double seconds = 0;
    int64_t calls = 0;
    for (; seconds < kTurnSeconds; calls += count)
      seconds += Time(contender, count);
    return seconds / static_cast<double>(calls);
  }

 private:
  double Time(const Contender& contender, int64_t count) {
    const auto start = std::chrono::steady_clock::now();
    contender(next_, count);
    next_ += count;
    return std::chrono::duration<double>(std::chrono::steady_clock::now() -
                                         start)
        .count();
  }

  const bool after_idle_;
  int64_t next_ = 0;
};

}  // namespace

double Median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

Outcome Duel(const Contender& peer, const Contender& pluck, double loss,
             bool after_idle) {
  Turns turns(after_idle);
  std::vector<double> peers, plucks, ratios, extras;
  for (int round = 0;
       round < kRounds || (round < kRoundsForALoss && Median(ratios) < loss);
       ++round) {
    peers.push_back(turns.Take(peer));
    plucks.push_back(turns.Take(pluck));
    ratios.push_back(peers.back() / plucks.back());
    extras.push_back(plucks.back() - peers.back());
  }
  return {Median(peers), Median(plucks), Median(ratios), Median(extras)};
}

}  // namespace pluck::benchmarks
