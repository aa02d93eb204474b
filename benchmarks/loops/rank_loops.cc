#include "pluck/benchmarks/loops/rank_loops.h"

#include <algorithm>
#include <cstring>

namespace pluck::benchmarks {
namespace {

constexpr auto kIsBetter = [](Scored a, Scored b) {
  return a.value > b.value || (a.value == b.value && a.index < b.index);
};

// `select` is given a row, whose first `copied` elements are in the scratch. It
// leaves the best there.
template <typename Select>
void ForEachRow(Matrix x, const TopOfRows& top, int64_t copied, Select select) {
  for (int64_t r = 0; r < x.rows; ++r) {
    const float* const row = x.data + r * x.columns;
    for (int32_t i = 0; i < copied; ++i) top.scratch[i] = {row[i], i};
    select(row, top.scratch, top.scratch + top.k);
    for (int64_t i = 0; i < top.k; ++i) {
      top.values[r * top.k + i] = top.scratch[i].value;
      top.indices[r * top.k + i] = top.scratch[i].index;
    }
  }
}

}  // namespace

void PartialSortLoop(Matrix x, const TopOfRows& top) {
  ForEachRow(x, top, x.columns, [&](const float*, Scored* first, Scored* cut) {
    std::partial_sort(first, cut, first + x.columns, kIsBetter);
  });
}

void NthElementLoop(Matrix x, const TopOfRows& top) {
  ForEachRow(x, top, x.columns, [&](const float*, Scored* first, Scored* cut) {
    std::nth_element(first, cut - 1, first + x.columns, kIsBetter);
    std::sort(first, cut - 1, kIsBetter);
  });
}

void HeapLoop(Matrix x, const TopOfRows& top) {
  ForEachRow(x, top, top.k, [&](const float* row, Scored* first, Scored* cut) {
    std::make_heap(first, cut, kIsBetter);
    float bar = first->value;
    for (auto i = static_cast<int32_t>(top.k); i < x.columns; ++i) {
      if (row[i] <= bar) continue;
      std::pop_heap(first, cut, kIsBetter);
      cut[-1] = {row[i], i};
      std::push_heap(first, cut, kIsBetter);
      bar = first->value;
    }
    std::sort_heap(first, cut, kIsBetter);
  });
}

void MaxElementLoop(Matrix x, int64_t* indices) {
  for (int64_t r = 0; r < x.rows; ++r) {
    const float* const row = x.data + r * x.columns;
    indices[r] = std::max_element(row, row + x.columns) - row;
  }
}

uint32_t ReadLoop(Matrix x) {
  constexpr int kAtOnce = 32;
  uint32_t seen[kAtOnce] = {};
  for (int64_t i = 0; i + kAtOnce <= x.rows * x.columns; i += kAtOnce) {
    for (int j = 0; j < kAtOnce; ++j) {
      uint32_t bits = 0;
      std::memcpy(&bits, x.data + i + j, sizeof(bits));
      seen[j] |= bits;
    }
  }
  uint32_t all = 0;
  for (const uint32_t bits : seen) all |= bits;
  return all;
}

}  // namespace pluck::benchmarks
