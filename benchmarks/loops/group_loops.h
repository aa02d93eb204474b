// The counting sort that a C++ user would write in place of pluck. The loops
// check their keys, and return false at a bad one.

#ifndef PLUCK_BENCHMARKS_LOOPS_GROUP_LOOPS_H_
#define PLUCK_BENCHMARKS_LOOPS_GROUP_LOOPS_H_

#include <cstdint>

namespace pluck::benchmarks {

struct Keys {
  const int64_t* data;
  int64_t count;
  int64_t groups;
};

bool BinCountLoop(const Keys& keys, int64_t* counts);

// `offsets` has room for two more than there are groups.
bool CountingSortLoop(const Keys& keys, int64_t* order, int64_t* offsets);

}  // namespace pluck::benchmarks

#endif  // PLUCK_BENCHMARKS_LOOPS_GROUP_LOOPS_H_
