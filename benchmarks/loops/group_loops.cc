#include "pluck/benchmarks/loops/group_loops.h"

#include <algorithm>
#include <numeric>

namespace pluck::benchmarks {

bool BinCountLoop(const Keys& keys, int64_t* counts) {
  const auto [data, count, groups] = keys;
  std::fill_n(counts, groups, 0);
  for (int64_t i = 0; i < count; ++i) {
    if (static_cast<uint64_t>(data[i]) >= static_cast<uint64_t>(groups))
      return false;
    ++counts[data[i]];
  }
  return true;
}

bool CountingSortLoop(const Keys& keys, int64_t* order, int64_t* offsets) {
  const auto [data, count, groups] = keys;
  offsets[0] = offsets[1] = 0;
  if (!BinCountLoop(keys, offsets + 2)) return false;
  std::partial_sum(offsets + 2, offsets + 2 + groups, offsets + 2);
  for (int64_t i = 0; i < count; ++i) order[offsets[data[i] + 1]++] = i;
  return true;
}

}  // namespace pluck::benchmarks
