// A Gather of so few rows that planning them would cost more than copying them.

#ifndef PLUCK_KERNELS_INTERNAL_GATHER_TINY_GATHER_H_
#define PLUCK_KERNELS_INTERNAL_GATHER_TINY_GATHER_H_

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

#include "absl/types/span.h"
#include "pluck/dispatch/tuning.h"
#include "pluck/kernels/internal/layout/element_kind.h"
#include "pluck/kernels/internal/layout/row_copier.h"
#include "pluck/kernels/internal/picks/picks.h"
#include "pluck/kernels/options.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

struct TinyGather {
  size_t axis;
  int64_t slabs;
  int64_t slab_stride;
  int64_t axis_size;
  int64_t axis_stride;
  int64_t row_bytes;
  IndexMode mode;
  // Set only if the rows repay the cost of calling a row loop.
  std::optional<RowLoop> row_loop = std::nullopt;
  bool looks_up = false;  // Whether each slab is one call of a lookup loop.
  // Whether one narrow row is copied with no loop, such as a size from a shape.
  bool one_row = false;
};

inline std::string ToString(const TinyGather& /*plan*/) {
  return "tiny, plain stores, 1 task";
}

// Returns a plan if the rows are few, plain and contiguous, and the indices are
// a contiguous array of int64 or int32. The arguments need not have been
// checked: invalid arguments give nullopt.
[[gnu::always_inline]] inline std::optional<TinyGather> PlanTinyGather(
    const Tuning& tuning, const TensorView& data, const TensorView& indices,
    int64_t axis, const GatherOptions& options) {
  const int64_t count = indices.size();
  const auto dims = data.shape().GetDims();
  const size_t dim = axis < 0 ? axis + dims.size() : axis;
  if (count <= 0 || data.size() <= 0 || dim >= dims.size() ||
      KindOf(data.type()) != ElementKind::kPlain ||
      (indices.type() != DataType::GetType<int64_t>() &&
       indices.type() != DataType::GetType<int32_t>()) ||
      !indices.is_contiguous() ||
      dims.size() - 1 + indices.shape().NumDimensions() > kMaxRank ||
      options.batch_dims != 0 || options.fill || options.padding_index ||
      options.mode < IndexMode::kError || options.mode > IndexMode::kWrap) {
    return std::nullopt;
  }
  const auto strides = data.byte_strides();
  const bool strided = !strides.empty();
  TinyGather plan = {
      dim, 1, 0, dims[dim], 0, data.type()->BitWidth() / 8, options.mode};
  for (size_t i = dims.size() - 1; i > dim; plan.row_bytes *= dims[i--]) {
    if (strided && dims[i] != 1 && strides[i] != plan.row_bytes)
      return std::nullopt;
  }
  plan.axis_stride = strided ? strides[dim] : plan.row_bytes;
  plan.slab_stride = plan.axis_size * plan.row_bytes;
  for (size_t i = dim; i-- > 0; plan.slabs *= dims[i]) {
    if (!strided || dims[i] == 1) continue;
    if (plan.slabs == 1) plan.slab_stride = strides[i];
    if (strides[i] != plan.slabs * plan.slab_stride) return std::nullopt;
  }
  plan.one_row = count == 1 && plan.slabs == 1 && tuning.tiny_rows > 0 &&
                 plan.row_bytes < kWideRowBytes;
  if (plan.one_row) return plan;
  // The loop must be worth its call, and needs aligned indices.
  constexpr int64_t kFewestLookups = 24;
  plan.looks_up =
      count >= kFewestLookups && plan.mode == IndexMode::kError &&
      IsLaneWidth(plan.row_bytes) &&
      reinterpret_cast<uintptr_t>(indices.data()) % sizeof(int64_t) == 0 &&
      data.size() * data.type()->BitWidth() / 8 < tuning.prefetch_min_bytes;
  const int64_t most = plan.looks_up && plan.slabs < tuning.shared_block_slabs
                           ? tuning.tiny_lookup_rows
                           : tuning.tiny_rows;
  int64_t bytes = 0;
  if (std::max(plan.slabs, count) > most || plan.slabs * count > most ||
      __builtin_mul_overflow(plan.slabs * count, plan.row_bytes, &bytes) ||
      bytes > 2 * tuning.task_min_bytes) {
    return std::nullopt;
  }
  constexpr int64_t kFewestForRowLoop = 8;
  if (plan.row_bytes >= kWideRowBytes ||
      (count >= kFewestForRowLoop && !IsLaneWidth(plan.row_bytes)))
    plan.row_loop = ChooseRowLoop(tuning, plan.row_bytes, StoreMode::kPlain);
  return plan;
}

// Whether `out` is a valid output for the planned Gather. Compares the
// dimensions without building a TensorShape.
[[gnu::always_inline]] inline bool FitsTinyGather(const TinyGather& plan,
                                                  const TensorView& data,
                                                  const TensorView& indices,
                                                  const TensorView& out) {
  const auto dims = data.shape().GetDims();
  const auto index_dims = indices.shape().GetDims();
  if (out.size() <= 0 || out.type() != data.type() || data.Overlaps(out) ||
      indices.Overlaps(out) ||
      out.shape().NumDimensions() != dims.size() - 1 + index_dims.size()) {
    return false;
  }
  const int64_t* out_dim = out.shape().GetDims().data();
  for (size_t i = 0; i < dims.size(); ++i) {
    if (i != plan.axis && *out_dim++ != dims[i]) return false;
    for (size_t j = 0; i == plan.axis && j < index_dims.size(); ++j) {
      if (*out_dim++ != index_dims[j]) return false;
    }
  }
  return true;
}

// Returns the shape of the planned Gather's output.
TensorShape ShapeOfTinyGather(const TinyGather& plan, const TensorView& data,
                              absl::Span<const int64_t> index_dims);

// The two halves of RunTinyGather.
std::optional<BadIndex> CopyOneRow(const TinyGather& plan,
                                   const TensorView& data,
                                   const TensorView& indices, void* out);
std::optional<BadIndex> CopyFewRows(int64_t target, const TinyGather& plan,
                                    const TensorView& data,
                                    const TensorView& indices, void* out);

// Stops at the first bad index, and returns it.
[[nodiscard]] inline std::optional<BadIndex> RunTinyGather(
    int64_t target, const TinyGather& plan, const TensorView& data,
    const TensorView& indices, void* out) {
  return plan.one_row ? CopyOneRow(plan, data, indices, out)
                      : CopyFewRows(target, plan, data, indices, out);
}

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_GATHER_TINY_GATHER_H_
