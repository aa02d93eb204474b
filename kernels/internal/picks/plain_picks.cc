#include "pluck/kernels/internal/picks/plain_picks.h"

#include "pluck/kernels/internal/layout/row_layout.h"
#include "pluck/kernels/internal/layout/stack_array.h"
#include "pluck/kernels/internal/picks/repair_index.h"
#include "pluck/kernels/internal/simd/index_loops.h"

namespace pluck::internal {
namespace {

// Numbers the picks [first, count). A tuple's number is its row-major position
// among the rows.
template <typename Index>
bool NumberEach(const void* indices, absl::Span<const int64_t> axes,
                IndexMode mode, size_t first, size_t count, int64_t* numbers) {
  // Volatile, so that the index that is checked is the index that is used.
  const auto* next =
      static_cast<const volatile Index*>(indices) + first * axes.size();
  for (size_t i = first; i < count; ++i) {
    int64_t number = 0;
    for (const int64_t size : axes) {
      const int64_t value = *next++;
      int64_t index =
          value + (mode == IndexMode::kClip ? 0 : size & value >> 63);
      if (static_cast<uint64_t>(index) >= static_cast<uint64_t>(size)) {
        if (mode == IndexMode::kError || mode == IndexMode::kFill) return false;
        index = RepairIndex(value, size, mode);
      }
      number = number * size + index;
    }
    numbers[i] = number;
  }
  return true;
}

// Numbers as many of the first picks as it can by vectors, and returns how
// many.
size_t NumberByVectors(int64_t target, const PlainPicks& picks, IndexMode mode,
                       size_t count, int64_t* numbers) {
  constexpr size_t kFewest = 8;
  constexpr size_t kDeepest = 4;
  const size_t depth = picks.axes.size();
  if (count < kFewest || depth > kDeepest) return 0;
  IndexedAxis axes[kDeepest];
  int64_t rows = 1;
  for (size_t k = depth; k-- > 0; rows *= picks.axes[k]) {
    const int64_t size = picks.axes[k];
    axes[k] = {size, rows, mode == IndexMode::kClip ? 0 : size};
  }
  if (rows > INT32_MAX) return 0;
  const IndexLoops& loops = GetIndexLoops(target);
  const int log2 = Log2(picks.index_bytes);
  const Outside outside = mode == IndexMode::kClip   ? Outside::kClip
                          : mode == IndexMode::kWrap ? Outside::kWrap
                                                     : Outside::kStop;
  const IndexLoops::Resolve loop =
      depth == 1 ? loops.singles[static_cast<int>(outside)][1][log2]
                 : loops.tuples[1][log2][depth - 2];
  return loop(picks.runs.indices, count, axes, numbers, nullptr);
}

}  // namespace

bool PlainPicks::TakeStrides(const TensorView& data) {
  const std::optional<RowStrides> strides =
      EvenStridesOf(data, shape.before.size(), shape.after.size());
  if (!strides) return false;
  runs.stride = strides->row;
  runs.table_step = strides->slab;
  return true;
}

bool PlainPicks::WithRowNumbers(int64_t target, IndexMode mode,
                                absl::FunctionRef<bool()> use) {
  const size_t count = runs.index_step != 0 ? runs.size() : runs.count;
  if (count > static_cast<size_t>(kMaxBlockRows)) return false;
  PLUCK_STACK_ARRAY(int64_t, numbers, count);
  const size_t done = NumberByVectors(target, *this, mode, count, numbers);
  const auto number_each =
      index_bytes == 8 ? NumberEach<int64_t> : NumberEach<int32_t>;
  if (done < count &&
      !number_each(runs.indices, axes, mode, done, count, numbers)) {
    return false;
  }
  index_bytes = sizeof(int64_t);
  runs.indices = numbers;
  runs.limit = UINT64_MAX;
  if (runs.index_step != 0)
    runs.index_step = static_cast<int64_t>(runs.count * 8);
  return use();
}

}  // namespace pluck::internal
