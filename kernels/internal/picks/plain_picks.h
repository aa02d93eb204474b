// The picks of a call whose tensors are simple enough to describe in a few
// nanoseconds: plain, contiguous rows, and an array of int64 or int32 indices.
//
// A tiny call runs straight from this description, with no Call and no planner.
// It reports no error itself. Whatever it cannot do, it leaves to the planned
// path, which starts again.

#ifndef PLUCK_KERNELS_INTERNAL_PICKS_PLAIN_PICKS_H_
#define PLUCK_KERNELS_INTERNAL_PICKS_PLAIN_PICKS_H_

#include <cstddef>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "pluck/dispatch/access.h"
#include "pluck/kernels/internal/layout/element_kind.h"
#include "pluck/kernels/internal/layout/shape_parts.h"
#include "pluck/kernels/internal/picks/indexed_by.h"
#include "pluck/kernels/internal/picks/row_prefetch.h"
#include "pluck/kernels/internal/simd/pick_runs.h"
#include "pluck/kernels/options.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

// 8 or 4 if the view is a valid, aligned array of int64 or int32 that is not
// empty, and otherwise 0.
inline int64_t PlainIndexBytes(const TensorView& view) {
  const int64_t bytes = view.type() == DataType::GetType<int64_t>()   ? 8
                        : view.type() == DataType::GetType<int32_t>() ? 4
                                                                      : 0;
  return view.size() > 0 && view.is_contiguous() &&
                 (reinterpret_cast<uintptr_t>(view.data()) & (bytes - 1)) == 0
             ? bytes
             : 0;
}

struct PlainPicks {
  // Returns false if the arguments are not plain, or not valid.
  [[gnu::always_inline]] bool Describe(IndexedBy by, const TensorView& data,
                                       const TensorView& indices,
                                       int64_t axis) {
    const auto dims = data.shape().GetDims();
    const auto index_dims = indices.shape().GetDims();
    const size_t dim = axis < 0 ? axis + dims.size() : axis;
    index_bytes = PlainIndexBytes(indices);
    if (index_bytes == 0 || data.size() <= 0 || dim >= dims.size() ||
        KindOf(data.type()) != ElementKind::kPlain) {
      return false;
    }
    size_t depth = 1;
    auto count = static_cast<size_t>(indices.size());
    shape.middle = index_dims;
    if (by == IndexedBy::kTuples) {
      if (index_dims.empty()) return false;
      depth = index_dims.back();
      if (depth > dims.size() || (depth > 1 && !data.is_contiguous()))
        return false;
      shape.middle.remove_suffix(1);
      count = 1;
      for (const int64_t size : shape.middle) count *= size;
    }
    if (by == IndexedBy::kElements) {
      // Each line of the indices picks from its own line of the data.
      if (dim + 1 != dims.size() || index_dims.size() != dims.size())
        return false;
      for (size_t i = 0; i < dim; ++i) {
        if (index_dims[i] != dims[i]) return false;
      }
      shape.middle.remove_prefix(dim);
      count = index_dims.back();
    }
    axes = {dims.data() + dim, depth};
    shape.before = {dims.data(), dim};
    shape.after = {dims.data() + dim + depth, dims.size() - dim - depth};

    row_bytes = data.type()->BitWidth() >> 3;
    data_bytes = data.size() * row_bytes;
    for (const int64_t size : shape.after) row_bytes *= size;
    int64_t slabs = 1;
    for (const int64_t size : shape.before) slabs *= size;
    runs.table = static_cast<const uint8_t*>(data.data());
    runs.stride = row_bytes;
    runs.limit = LimitOf(axes[0], index_bytes, /*is_signed=*/true);
    runs.indices = indices.data();
    runs.count = count;
    runs.runs = slabs;
    runs.table_step = axes[0] * row_bytes;
    if (by == IndexedBy::kElements)
      runs.index_step = static_cast<int64_t>(count) * index_bytes;
    return shape.rank() <= kMaxRank &&
           (data.is_contiguous() || TakeStrides(data));
  }

  // The same for a quantised table, whose rows become float32. These picks are
  // only for WithRowNumbers. The sizes must outlive them.
  bool DescribeRowNumbers(const int64_t& rows, const int64_t& width,
                          const TensorView& indices) {
    index_bytes = PlainIndexBytes(indices);
    row_bytes = static_cast<int32_t>(width) * int64_t{sizeof(float)};
    axes = {&rows, 1};
    shape = {{}, indices.shape().GetDims(), {&width, 1}};
    runs.indices = indices.data();
    runs.count = indices.size();
    return index_bytes != 0 && indices.size() <= kMaxBlockRows && rows > 0 &&
           width > 0 && width <= INT32_MAX && shape.rank() <= kMaxRank;
  }

  // Whether the planner could not repay its own cost. It has no better plan for
  // one table than a single task of the same loop, until it uses threads or
  // streams.
  [[gnu::always_inline]] bool IsTiny(const Context& context) const {
    constexpr int64_t kBytesPerPick = 16;
    int64_t rows = 0;
    int64_t traffic = 0;
    if (__builtin_mul_overflow(runs.runs, runs.count, &rows) ||
        __builtin_mul_overflow(rows,
                               TrafficOfRow(runs.table_step, row_bytes) +
                                   row_bytes + kBytesPerPick,
                               &traffic)) {
      return false;
    }
    // Starting a slab costs about as much as two rows.
    return traffic < TinyBytesOf(context) &&
           (runs.runs == 1 || runs.index_step != 0 ||
            rows + 2 * static_cast<int64_t>(runs.runs) <=
                TuningOf(context).tiny_rows);
  }

  // Whether the loops can read the indices where they are.
  bool has_single_indices() const { return axes.size() == 1; }

  // Where the value of a pick is, from the first value.
  int64_t OffsetOfValue(size_t run, size_t pick) const {
    return static_cast<int64_t>(run * runs.count + pick) *
               (row_bytes + runs.value_gap) +
           static_cast<int64_t>(run) * runs.run_gap;
  }

  // For tuples, and for indices that stopped a loop. Turns the picks into row
  // numbers on the stack by the mode's rule, and returns use(). Returns false
  // if there are too many, or an index picks no row.
  bool WithRowNumbers(int64_t target, IndexMode mode,
                      absl::FunctionRef<bool()> use);

  PickRuns runs;  // There is a run for each slab.
  int64_t index_bytes;
  int64_t row_bytes;
  int64_t data_bytes;
  absl::Span<const int64_t> axes;  // The sizes of those that a pick selects on.
  ShapeParts shape;                // Of what is picked.

 private:
  // Returns false unless each row is contiguous and the slabs evenly spaced.
  bool TakeStrides(const TensorView& data);
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_PICKS_PLAIN_PICKS_H_
