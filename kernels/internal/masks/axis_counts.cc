#include "pluck/kernels/internal/masks/axis_counts.h"

#include <algorithm>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "pluck/kernels/internal/layout/plan_text.h"
#include "pluck/kernels/internal/simd/bit_loops.h"

namespace pluck::internal {

namespace {

// Counts are accumulated on the stack, this many at a time.
constexpr int64_t kColumnsAtATime = kMostCountedColumns;

// The loop takes as long for a short row as for a whole word. If there are many
// short, adjacent rows, they are counted as a few long rows, whose totals are
// then folded together.
void CountColumns(const BitLoops& loops, const BitMatrix& bits,
                  int64_t* totals) {
  constexpr int64_t kFewestRowsToFold = 256;
  if (bits.columns >= 64 || bits.stride != bits.columns ||
      bits.rows < kFewestRowsToFold) {
    return loops.count_columns(bits, totals);
  }
  const int64_t size = bits.rows * bits.columns;
  const int64_t width =
      std::min(size, kColumnsAtATime / bits.columns * bits.columns);
  int64_t wide[kColumnsAtATime] = {};
  loops.count_columns({bits.words, bits.first, width, size / width, width},
                      wide);
  loops.count_columns(
      {bits.words, bits.first + size / width * width, 0, 1, size % width},
      wide);
  for (int64_t i = 0; i < width; i += bits.columns) {
    for (int64_t column = 0; column < bits.columns; ++column)
      totals[column] += wide[i + column];
  }
}

// Adds to the totals of `count` counts, the first of which has number `first`.
void CountBatch(const BitLoops& loops, CountOrder order,
                const CountLayout& layout, const uint64_t* words, int64_t first,
                int64_t count, int64_t* totals) {
  const StridedLayout& summed = layout.summed;
  layout.kept.ForEachLine(
      first, count, [&](int64_t start, int64_t done, int64_t length) {
        summed.ForEachLine(
            0, summed.size(), [&](int64_t more, int64_t, int64_t terms) {
              if (order == CountOrder::kRows) {
                loops.count_rows({words, start + more,
                                  layout.kept.line().stride, length, terms},
                                 totals + done);
              } else {
                CountColumns(
                    loops,
                    {words, start + more, summed.line().stride, terms, length},
                    totals + done);
              }
              return true;
            });
        return true;
      });
}

}  // namespace

CountLayout::CountLayout(const TensorShape& shape, uint64_t axes) {
  int64_t stride = shape.Size();
  for (size_t i = 0; i < shape.NumDimensions(); ++i) {
    stride /= shape[i];
    ((axes >> i & 1) != 0 ? summed : kept).Push(shape[i], stride);
  }
}

CountPlan PlanCount(const CountLayout& layout, const Resources& resources) {
  const bool by_columns = layout.kept.line().stride == 1;
  const int64_t counts = layout.kept.size();
  // In a column, a bit costs about as much as moving half a byte.
  const double per_count =
      static_cast<double>(layout.summed.size()) / (by_columns ? 2 : 8) + 16;
  return {by_columns ? CountOrder::kColumns : CountOrder::kRows,
          CountTasks(resources, static_cast<double>(counts) * per_count,
                     by_columns ? counts / kColumnsAtATime : counts)};
}

std::string ToString(const CountPlan& plan) {
  return absl::StrCat("count by ",
                      plan.order == CountOrder::kRows ? "rows" : "columns",
                      ", ", Counted(plan.tasks, "task"));
}

void RunCountAlong(const Context& context, const CountPlan& plan,
                   const CountLayout& layout, const Bitmap& bitmap,
                   int64_t factor, void* out) {
  const BitLoops& loops = GetBitLoops(TargetOf(context));
  const auto count_range = [&](int64_t begin, int64_t end) {
    int64_t totals[kColumnsAtATime];
    for (int64_t first = begin; first < end; first += kColumnsAtATime) {
      const int64_t count = std::min(kColumnsAtATime, end - first);
      std::fill_n(totals, count, 0);
      CountBatch(loops, plan.order, layout, bitmap.words, first, count, totals);
      for (int64_t i = 0; factor != 1 && i < count; ++i) totals[i] *= factor;
      std::memcpy(static_cast<uint8_t*>(out) + first * sizeof(int64_t), totals,
                  count * sizeof(int64_t));
    }
  };
  ForEachRange(context, plan.tasks, layout.kept.size(),
               plan.order == CountOrder::kColumns ? kColumnsAtATime : 1,
               count_range);
}

void CountRows(int64_t target, const uint64_t* words, int64_t rows,
               int64_t columns, int64_t* counts) {
  std::fill_n(counts, rows, 0);
  GetBitLoops(target).count_rows({words, 0, columns, rows, columns}, counts);
}

}  // namespace pluck::internal
