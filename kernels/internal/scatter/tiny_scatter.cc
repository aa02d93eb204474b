#include "pluck/kernels/internal/scatter/tiny_scatter.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/layout/conversion.h"
#include "pluck/kernels/internal/layout/float_mode.h"
#include "pluck/kernels/internal/layout/stack_array.h"
#include "pluck/kernels/internal/picks/plain_picks.h"
#include "pluck/kernels/internal/picks/row_prefetch.h"
#include "pluck/kernels/internal/picks/timed_prefetch.h"
#include "pluck/kernels/internal/scatter/arithmetic.h"
#include "pluck/kernels/internal/simd/index_loops.h"
#include "pluck/kernels/internal/simd/weighted_loops.h"

namespace pluck::internal {
namespace {

class TinyScatter {
 public:
  TinyScatter(const Context& context, const Arithmetic& arithmetic,
              const TensorView& updates, const Conversion* conversion,
              void* out)
      : context_(context),
        arithmetic_(arithmetic),
        updates_(static_cast<const uint8_t*>(updates.data())),
        conversion_(conversion),
        out_(static_cast<uint8_t*>(out)) {}

  // The indices have been checked. If another thread has changed one since, the
  // loop may stop early, but it stays inside the destination.
  [[gnu::always_inline]] void Apply(PlainPicks& picks) const {
    const Tuning& tuning = TuningOf(context_);
    if (out_ != picks.runs.table)
      std::memcpy(out_, picks.runs.table, picks.data_bytes);
    const int64_t row_bytes = picks.row_bytes;
    PickRuns& runs = picks.runs;
    const bool are_dense = runs.stride == row_bytes;
    if (!HasDirectLoop(arithmetic_, row_bytes, are_dense))
      return ByOffsets(picks);
    runs.table = out_;
    runs.lookahead = RowsToPrefetch(tuning, picks.data_bytes,
                                    tuning.scatter_prefetch_bytes, row_bytes);
    const PickLoop loop =
        conversion_ != nullptr
            ? conversion_->scatter[picks.index_bytes == 8]
            : DirectLoopOf(TargetOf(context_), tuning, arithmetic_, row_bytes,
                           are_dense, picks.index_bytes);
    const auto update = [&] {
      TakePicks(tuning, runs, picks.index_bytes, row_bytes,
                const_cast<uint8_t*>(updates_),
                [loop, row_bytes](const PickRuns& part, uint8_t* from) {
                  return loop(part, row_bytes, from);
                });
    };
    if (!arithmetic_.uses_floats() && conversion_ == nullptr) return update();
    const DefaultFloatMode mode;
    update();
  }

  [[gnu::noinline]] bool ApplyRowNumbers(PlainPicks& picks,
                                         IndexMode mode) const {
    return picks.WithRowNumbers(TargetOf(context_), mode, [&] {
      Apply(picks);
      return true;
    });
  }

 private:
  // The picks are row numbers.
  [[gnu::noinline]] void ByOffsets(const PlainPicks& picks) const {
    const PickRuns& runs = picks.runs;
    const auto row_bytes = static_cast<size_t>(picks.row_bytes);
    const auto* const rows = static_cast<const int64_t*>(runs.indices);
    PLUCK_STACK_ARRAY(int64_t, to, runs.count);
    PLUCK_STACK_ARRAY(int64_t, from, runs.count);
    for (size_t i = 0; i < runs.count; ++i) {
      to[i] = rows[i] * runs.stride;
      from[i] = static_cast<int64_t>(i * row_bytes);
    }
    const PairLoop loop =
        LoopOf(TargetOf(context_), arithmetic_,
               ChooseUpdateLoop(arithmetic_, picks.row_bytes));
    const DefaultFloatMode mode;
    for (size_t run = 0; run < runs.runs; ++run) {
      loop({out_ + static_cast<int64_t>(run) * runs.table_step, to,
            updates_ + run * runs.count * row_bytes, from, runs.count,
            row_bytes});
    }
  }

  const Context& context_;
  const Arithmetic& arithmetic_;
  const uint8_t* const updates_;
  const Conversion* const conversion_;  // May be null.
  uint8_t* const out_;
};

// For an addition in place, whose updates are contiguous rows that indices
// pick.
[[gnu::noinline]] PLUCK_TINY_PATH bool TryTinyPicked(
    const Context& context, const char* name, IndexedBy by,
    const TensorView& data, const TensorView& indices,
    const TensorView& updates, int64_t axis, const ScatterOptions& options,
    Output& output) {
  const TensorView& update_indices = *options.update_indices;
  const TensorView* const weights =
      options.weights ? &*options.weights : nullptr;
  PlainPicks to, from;
  if (by != IndexedBy::kAxis || axis != 0 ||
      options.reduction != Reduction::kAdd ||
      options.mode != ScatterMode::kError || options.padding_index ||
      !options.include_self || !to.Describe(by, data, indices, 0) ||
      !to.IsTiny(context) || !from.Describe(by, updates, update_indices, 0) ||
      updates.type() != data.type() || !IsRealNumber(data.type()) ||
      from.index_bytes != to.index_bytes ||
      from.shape.middle != to.shape.middle ||
      from.shape.after != to.shape.after ||
      (weights != nullptr &&
       (weights->size() <= 0 || weights->type() != data.type() ||
        !weights->is_contiguous() || weights->shape() != indices.shape()))) {
    return false;
  }
  const Arithmetic arithmetic = *ArithmeticOf(data.type(), Reduction::kAdd);
  const int64_t target = TargetOf(context);
  const WeightedLoop loop = GetWeightedLoops(target).For(
      arithmetic.lane, arithmetic.lane_bytes, to.row_bytes, to.index_bytes);
  const auto are_inside = [&](const PickRuns& runs) {
    return GetIndexLoops(target).AreBelow(runs.indices, to.index_bytes,
                                          runs.count, runs.limit);
  };
  void* out = nullptr;
  if (loop == nullptr || !are_inside(to.runs) || !are_inside(from.runs) ||
      !output.ProvideEarly(
          data.type(), {data.shape().GetDims()},
          {&data, &indices, &updates, weights, &update_indices}, out,
          OutputForms::kStridedOrInPlace) ||
      out != data.data()) {
    return false;
  }
  const auto rows_of = [](const PickRuns& runs) {
    return PickedRows{runs.table, runs.indices, runs.stride, runs.limit - 1};
  };
  const Tuning& tuning = TuningOf(context);
  const auto lookahead = static_cast<size_t>(
      RowsToPrefetch(tuning, std::max(to.data_bytes, from.data_bytes),
                     tuning.scatter_prefetch_bytes, to.row_bytes));
  const DefaultFloatMode mode;
  loop({rows_of(to.runs), rows_of(from.runs),
        weights != nullptr ? static_cast<const uint8_t*>(weights->data())
                           : IdentityOf(data.type(), Reduction::kMul),
        weights != nullptr ? arithmetic.lane_bytes : 0, to.runs.count,
        static_cast<size_t>(to.row_bytes), lookahead});
  return FinishWithoutCall(context, name, data, &indices, axis,
                           TinyPlan{std::nullopt, lookahead});
}

}  // namespace

PLUCK_TINY_PATH bool TryTinyScatter(const Context& context, const char* name,
                                    IndexedBy by, const TensorView& data,
                                    const TensorView& indices,
                                    const TensorView& updates, int64_t axis,
                                    const ScatterOptions& options,
                                    Output& output) {
  if (options.update_indices)
    return TryTinyPicked(context, name, by, data, indices, updates, axis,
                         options, output);
  PlainPicks picks;
  if (options.padding_index || options.weights || !options.include_self ||
      options.mode < ScatterMode::kError || options.mode > ScatterMode::kDrop ||
      !picks.Describe(by, data, indices, axis) || !picks.IsTiny(context) ||
      updates.size() <= 0 || !updates.is_contiguous() ||
      !picks.shape.Is(updates.shape())) {
    return false;
  }
  const Conversion* conversion = nullptr;
  if (updates.type() != data.type()) {
    if (options.reduction != Reduction::kNone ||
        !Converts(updates.type(), data.type())) {
      return false;
    }
    conversion = ConversionOf(TargetOf(context), updates.type(), data.type());
    picks.runs.value_gap =
        data.type()->BitWidth() == 32 ? -picks.row_bytes / 2 : picks.row_bytes;
  }
  const std::optional<Arithmetic> arithmetic =
      ArithmeticOf(data.type(), options.reduction);
  if (!arithmetic) return false;
  const bool is_direct = HasDirectLoop(*arithmetic, picks.row_bytes,
                                       picks.runs.stride == picks.row_bytes);
  if (!is_direct && by == IndexedBy::kElements) return false;
  void* out = nullptr;
  if (!output.ProvideEarly(data.type(), {data.shape().GetDims()},
                           {&data, &indices, &updates}, out,
                           OutputForms::kStridedOrInPlace))
    return false;
  if (out != data.data() &&
      (2 * picks.data_bytes >= TinyBytesOf(context) || !data.is_contiguous() ||
       output.strided() != nullptr)) {
    return false;
  }
  const TinyScatter scatter(context, *arithmetic, updates, conversion, out);
  if (is_direct && picks.has_single_indices() &&
      GetIndexLoops(TargetOf(context))
          .AreBelow(indices.data(), picks.index_bytes, indices.size(),
                    picks.runs.limit)) {
    scatter.Apply(picks);
  } else if (!scatter.ApplyRowNumbers(picks,
                                      static_cast<IndexMode>(options.mode))) {
    return false;
  }
  return FinishWithoutCall(context, name, data, &indices, axis,
                           TinyPlan{std::nullopt, picks.runs.lookahead});
}

}  // namespace pluck::internal
