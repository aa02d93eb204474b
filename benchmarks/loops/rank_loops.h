// The ways in which a C++ user would rank rows of float32 in place of pluck.
// Of equal elements the first wins, as in pluck. They do not allow for NaNs.

#ifndef PLUCK_BENCHMARKS_LOOPS_RANK_LOOPS_H_
#define PLUCK_BENCHMARKS_LOOPS_RANK_LOOPS_H_

#include <cstdint>

#include "pluck/benchmarks/loops/element_loops.h"

namespace pluck::benchmarks {

struct Scored {
  float value;
  int32_t index;
};

// Each writes the largest `k` of each row, in order. `scratch` has room for a
// row.
struct TopOfRows {
  int64_t k;
  float* values;
  int64_t* indices;
  Scored* scratch;
};
void PartialSortLoop(Matrix x, const TopOfRows& top);
void NthElementLoop(Matrix x, const TopOfRows& top);
// It is std::partial_sort without a copy of the row.
void HeapLoop(Matrix x, const TopOfRows& top);

void MaxElementLoop(Matrix x, int64_t* indices);

// Only reads the matrix. Returns the OR of its elements' bits.
uint32_t ReadLoop(Matrix x);

}  // namespace pluck::benchmarks

#endif  // PLUCK_BENCHMARKS_LOOPS_RANK_LOOPS_H_
