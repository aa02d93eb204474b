// Large calls of every operator.

#ifndef PLUCK_BENCHMARKS_MANY_CORES_CALLS_H_
#define PLUCK_BENCHMARKS_MANY_CORES_CALLS_H_

#include <functional>
#include <vector>

#include "absl/status/status.h"
#include "pluck/dispatch/context.h"

namespace pluck::benchmarks {

using LargeCall = std::function<absl::Status(const Context&)>;

struct ListedCall {
  const char* name;
  LargeCall (*make)();  // The call owns its inputs.
};

std::vector<ListedCall> ListedCalls();

}  // namespace pluck::benchmarks

#endif  // PLUCK_BENCHMARKS_MANY_CORES_CALLS_H_
