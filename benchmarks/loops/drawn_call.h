// A call of one operator, drawn at random, in two forms: pluck's and the plain
// loop's.

#ifndef PLUCK_BENCHMARKS_LOOPS_DRAWN_CALL_H_
#define PLUCK_BENCHMARKS_LOOPS_DRAWN_CALL_H_

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "pluck/benchmarks/loops/inputs.h"
#include "pluck/dispatch/context.h"

namespace pluck::benchmarks {

struct DrawnCall {
  std::string name;
  int64_t size = 0;  // Its picks, or the elements of its mask.

  // The call rotates among this many sets of indices or masks, so that no
  // branch predictor learns them. The functions take the number of one.
  int64_t variants = 1;
  std::function<void(int64_t)> loop;
  // It makes its views in each call, as a user's code would.
  std::function<absl::Status(const Context&, int64_t)> pluck;

  // What variant 0 writes to.
  std::vector<absl::Span<uint8_t>> written;
};

struct Operator {
  const char* name;
  DrawnCall (*draw)(Inputs& inputs);
};

// The operators that take indices, those that take masks or comparisons, those
// that rank, and those that group.
absl::Span<const Operator> IndexOperators();
absl::Span<const Operator> MaskOperators();
absl::Span<const Operator> RankOperators();
absl::Span<const Operator> GroupOperators();

}  // namespace pluck::benchmarks

#endif  // PLUCK_BENCHMARKS_LOOPS_DRAWN_CALL_H_
