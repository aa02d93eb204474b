// Watches traces, to show that a test reached every strategy on every target.

#ifndef PLUCK_TESTS_SUPPORT_STRATEGIES_H_
#define PLUCK_TESTS_SUPPORT_STRATEGIES_H_

#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/types/span.h"
#include "pluck/dispatch/context.h"

namespace pluck::testing {

// The watched contexts must be called from one thread at a time.
class StrategyLog {
 public:
  // The same contexts, reporting here. This must outlive them.
  std::vector<Context> Watch(absl::Span<const Context> contexts);

  // "TARGET: strategy" for each that no successful call has used yet.
  std::vector<std::string> Missing() const;

  // Checks random cases on every target, from PLUCK_SEED, until no strategy
  // is missing. Returns what went wrong or is still missing after many, or "".
  std::string ReachTheRest();

 private:
  std::map<std::string, std::set<std::string>> seen_;  // By target.
};

}  // namespace pluck::testing

#endif  // PLUCK_TESTS_SUPPORT_STRATEGIES_H_
