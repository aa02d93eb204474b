// The rows of workloads.txt, and inputs for them.

#ifndef PLUCK_BENCHMARKS_WORKLOADS_H_
#define PLUCK_BENCHMARKS_WORKLOADS_H_

#include <cstdint>
#include <istream>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "pluck/tests/support/array.h"

namespace pluck::benchmarks {

struct Workload {
  std::string group;
  std::string name;
  std::string op;
  MLDataType type = nullptr;
  testing::Dims data;
  int64_t axis = 0;
  testing::Dims indices;
  MLDataType index_type = nullptr;  // Null where a mask selects.
  std::string draw;
  double density = 0;
  bool count_by_rank = false;
};

// The rows of the main suite, or all rows of a list that names no suite.
absl::StatusOr<std::vector<Workload>> ReadWorkloads(std::istream& in);

struct Inputs {
  testing::Array data;
  // The indices, or Compress's condition. Indices that are broadcast have a
  // last dimension of 1 here.
  testing::Array selector;
  testing::Dims selector_dims;  // As the operator sees them.
  float threshold = 0;          // For "where", the hits are above it.
};

// Follows the rules at the top of workloads.txt, as the race does.
// The first dimensions are multiplied by `scale`.
Inputs MakeInputs(const Workload& workload, int64_t scale);

}  // namespace pluck::benchmarks

#endif  // PLUCK_BENCHMARKS_WORKLOADS_H_
