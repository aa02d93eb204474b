// The loops over rows that a C++ user would write in place of pluck. Each is
// typed, has its row's width as a constant, and checks its indices.

#ifndef PLUCK_BENCHMARKS_LOOPS_ROW_LOOPS_H_
#define PLUCK_BENCHMARKS_LOOPS_ROW_LOOPS_H_

#include <cstdint>

#include "absl/types/span.h"

namespace pluck::benchmarks {

// The arguments of every row loop. Each loop uses those that it needs.
struct RowArguments {
  void* table;
  int64_t rows;
  const void* indices;
  int64_t picks;
  void* values;  // The output, or a scatter's updates.

  int64_t bags = 0;
  const void* offsets = nullptr;  // Of the indices' type.
  const float* weights = nullptr;
};

// Returns false at an index outside the table.
using RowLoop = bool (*)(const RowArguments& arguments);

// The loops for one width and one type of index. Elements are float32, unless
// the name says otherwise.
struct RowLoops {
  RowLoop gather;
  RowLoop gather_bytes;
  RowLoop assign;
  RowLoop add;
  RowLoop sum_equal_bags;
  RowLoop sum_bags;
  RowLoop sum_weighted_bags;
  RowLoop dequantize;  // Each row has 8-bit codes, a scale and a bias.
};

struct LoopsOfWidth {
  int64_t width;
  RowLoops by_int32;
  RowLoops by_int64;
};

// The widths that have loops, in rising order. To race others, build with
// --per_file_copt=row_loops.cc@-DPLUCK_LOOP_WIDTHS='9\,33'.
absl::Span<const LoopsOfWidth> EveryWidth();

}  // namespace pluck::benchmarks

#endif  // PLUCK_BENCHMARKS_LOOPS_ROW_LOOPS_H_
