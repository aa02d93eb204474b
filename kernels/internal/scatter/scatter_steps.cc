#include "pluck/kernels/internal/scatter/scatter_steps.h"

#include <cstring>
#include <optional>
#include <tuple>

#include "absl/container/inlined_vector.h"
#include "pluck/base/status.h"
#include "pluck/kernels/internal/gather/copy_whole.h"
#include "pluck/kernels/internal/layout/addressing.h"
#include "pluck/kernels/internal/layout/dimension_order.h"
#include "pluck/kernels/internal/layout/stack_array.h"
#include "pluck/kernels/internal/picks/index_picks.h"
#include "pluck/kernels/internal/scatter/direct_scatter.h"
#include "pluck/kernels/internal/scatter/partition.h"
#include "pluck/kernels/internal/scatter/run_scatter.h"

namespace pluck::internal {
namespace {

// The steps here are not inlined, so that each frees its stack frame before the
// next runs.

// One scatter by indices, whose destination and updates are not empty.
class IndexedScatter {
 public:
  IndexedScatter(Call& call, const Scattering& scattering, IndexedBy by,
                 const TensorView& indices, size_t axis, const IndexRule& rule,
                 const UpdateExtras* extras)
      : call_(call),
        extras_(extras),
        scattering_(scattering),
        indices_(indices),
        rule_(rule),
        out_(scattering.out),
        selection_(by == IndexedBy::kAxis ? DescribeScatter(out_, indices, axis)
                   : by == IndexedBy::kElements
                       ? DescribeGatherElements(out_, indices, axis)
                       : DescribeGatherND(out_, indices, 0)),
        updates_(scattering.updates, scattering.picked,
                 selection_.rows.row.size()) {}

  absl::Status Run() {
    Plan(/*may_partition=*/indices_.is_contiguous() || HasAnIndexForEachPick());
    if (plan_.ownership == Ownership::kPartition) {
      if (std::optional<absl::Status> status = ByPartition())
        return *std::move(status);
      Plan(/*may_partition=*/false);
    }
    // One block of picks is resolved before any of it is applied.
    const bool checks_itself =
        scattering_.is_in_place() &&
        selection_.rows.picks <= plan_.order.block_rows &&
        plan_.order.tasks == 1;
    if (!checks_itself && CanUndo()) return ByTraversalOrUndo();
    if (!scattering_.out_is_new && !checks_itself) {
      const IndexLayout& layout = selection_.indices;
      PLUCK_RETURN_IF_ERROR(CheckEveryIndex(call_.context, out_,
                                            layout.first_axis, layout.depth,
                                            indices_, rule_));
    }
    PLUCK_RETURN_IF_ERROR(CopyData(call_, scattering_));
    return ByTraversal();
  }

 private:
  [[gnu::noinline]] bool HasAnIndexForEachPick() const {
    return StridedLayout::InMemoryOrder(indices_).size() >=
           selection_.rows.picks;
  }

  [[gnu::noinline]] bool ExtrasSuitDirectLoop(int64_t index_bytes) const {
    const Arithmetic& arithmetic = scattering_.arithmetic;
    const int64_t width = selection_.rows.width;
    return arithmetic.combine == Combine::kAdd &&
           arithmetic.lane_bytes == width &&
           GetWeightedLoops(TargetOf(call_.context))
                   .For(arithmetic.lane, width, width, index_bytes) !=
               nullptr &&
           UpdateExtras::SuitDirectLoop(scattering_.extras, indices_.shape(),
                                        index_bytes);
  }

  int64_t DirectRun() const {
    const IndexLayout& layout = selection_.indices;
    const ElementType type = indices_.type()->element_type();
    const int64_t width = UnitsPerElement(indices_.type());
    const bool suits =
        (type == ElementType::kInt64 || type == ElementType::kInt32) &&
        !rule_.padding && layout.depth == 1 && layout.values.IsLine(width) &&
        (reinterpret_cast<uintptr_t>(indices_.data()) & (width - 1)) == 0;
    if (!suits || (extras_ != nullptr && !ExtrasSuitDirectLoop(width)))
      return 0;
    if (layout.bases.IsLine(0)) return selection_.rows.picks;
    return layout.bases.line().stride == 0 ? layout.bases.line().size : 0;
  }

  void Plan(bool may_partition) {
    ScatterTraits traits = TraitsOf(out_, updates_);
    traits.drops = rule_.marks();
    traits.may_partition = may_partition;
    traits.direct_run = DirectRun();
    const ExtraInputs& extras = scattering_.extras;
    traits.has_weights = extras.weights != nullptr;
    if (extras.indices != nullptr)
      traits.source_bytes = extras.source->size() * updates_.width;
    traits.has_dense_rows = selection_.indices.depth == 1 &&
                            Strides(out_)[selection_.indices.first_axis] ==
                                selection_.rows.row_units();
    plan_ = PlanScatter(selection_.rows, updates_, scattering_.arithmetic,
                        traits, call_.resources);
    call_.Note(plan_);
  }

  // Keeping a copy of a small destination on the stack is quicker than reading
  // many indices twice. The extras leave less room for it.
  bool CanUndo() const {
    const int64_t most_bytes = (extras_ == nullptr ? 16 : 4) << 10;
    const Addressing& rows = selection_.rows;
    return scattering_.is_in_place() && out_.is_contiguous() &&
           rows.kind == ElementKind::kPlain &&
           plan_.read == UpdateRead::kRows &&
           rows.data_bytes <= std::min(most_bytes, 8 * rows.picks);
  }

  [[gnu::noinline]] absl::Status ByTraversalOrUndo() {
    const int64_t bytes = selection_.rows.data_bytes;
    PLUCK_STACK_ARRAY(uint8_t, before, bytes);
    std::memcpy(before, out_.data(), bytes);
    absl::Status status = ByTraversal();
    if (!status.ok()) RestorePickedRows(before);
    return status;
  }

  // Other rows are left alone, because other threads may be updating them.
  [[gnu::noinline]] void RestorePickedRows(const uint8_t* before) const {
    const Addressing& rows = selection_.rows;
    const IndexPicks picks(call_.context, out_, indices_, selection_.indices,
                           {IndexMode::kFill, rule_.padding});
    PLUCK_BLOCK(block, std::min(kMaxBlockRows, rows.picks));
    for (int64_t first = 0; first < rows.picks; first += block.capacity) {
      const int64_t count = std::min(block.capacity, rows.picks - first);
      std::ignore =
          picks.Resolve(first, count, block);  // It marks bad indices.
      for (int64_t i = 0; i < count; ++i) {
        if ((block.fills[i / 64] >> i % 64 & 1) != 0) continue;
        for (int64_t slab = 0; slab < rows.slabs.size(); ++slab) {
          const int64_t at = rows.slabs.Offset(slab) + block.offsets[i];
          std::memcpy(static_cast<uint8_t*>(out_.data()) + at, before + at,
                      rows.row_units());
        }
      }
    }
  }

  [[gnu::noinline]] absl::Status ByTraversal() {
    const IndexPicks picks(call_.context, out_, indices_, selection_.indices,
                           rule_);
    std::optional<DirectScatter> direct;
    if (plan_.direct) {
      direct.emplace(call_.context, plan_, selection_.rows, picks, updates_,
                     extras_, out_);
    }
    PLUCK_RETURN_IF_ERROR(RowUpdater::With(
        call_.context, plan_, selection_.rows, updates_, out_,
        [&](const RowUpdater& updater) {
          RunScatter(call_.context, plan_, selection_.rows, picks, updater,
                     extras_, first_bad_, direct ? &*direct : nullptr);
        }));
    return IndexStatus(out_, indices_, selection_.indices, first_bad_.get());
  }

  // Returns nullopt if scratch cannot be allocated. A partition only saves
  // time, so the caller then plans again.
  [[gnu::noinline]] std::optional<absl::Status> ByPartition() {
    const Partition partition(call_.context, plan_, selection_.rows, updates_,
                              extras_);
    if (!partition.has_scratch()) return std::nullopt;
    PLUCK_RETURN_IF_ERROR(Sort(partition));
    PLUCK_RETURN_IF_ERROR(CopyData(call_, scattering_));
    return RowUpdater::With(
        call_.context, plan_, selection_.rows, updates_, out_,
        [&](const RowUpdater& updater) { partition.Apply(updater); });
  }

  [[gnu::noinline]] absl::Status Sort(const Partition& partition) {
    partition.Sort(
        IndexPicks(call_.context, out_, indices_, selection_.indices, rule_),
        first_bad_);
    return IndexStatus(out_, indices_, selection_.indices, first_bad_.get());
  }

  Call& call_;
  const UpdateExtras* const extras_;  // May be null.
  const Scattering& scattering_;
  const TensorView& indices_;
  const IndexRule& rule_;
  const MutableTensorView& out_;
  const IndexedRows selection_;
  const RowLayout updates_;
  ScatterPlan plan_;
  FirstBadIndex first_bad_;
};

// The views of a scatter with less to do, and the same result.
struct Shortened {
  TensorView indices;
  TensorView updates;
  TensorShape picked;
};

// Along a broadcast dimension of the indices, the same rows are picked again
// and again, perhaps 2^40 times. For an assignment, only the last repeat
// matters. For min and max, one repeat is enough if the updates are broadcast
// too.
[[gnu::noinline]] Shortened WithoutRepeats(const Scattering& scattering,
                                           IndexedBy by,
                                           const TensorView& indices,
                                           size_t axis) {
  const TensorView& updates = scattering.updates;
  const Combine combine = scattering.arithmetic.combine;
  const auto copy = [](const TensorShape& shape) {
    return absl::InlinedVector<int64_t, kMaxRank>(shape.GetDims().begin(),
                                                  shape.GetDims().end());
  };
  auto index_dims = copy(indices.shape()), update_dims = copy(updates.shape()),
       picked = copy(scattering.picked);
  const Strides strides(updates);
  const auto* first_update = static_cast<const uint8_t*>(updates.data());
  absl::InlinedVector<int64_t, kMaxRank> update_strides;
  const bool is_packed = KindOf(updates.type()) == ElementKind::kPacked;
  for (size_t i = 0; i < update_dims.size() && !is_packed; ++i)
    update_strides.push_back(strides[i]);
  for (size_t i = 0; i < index_dims.size(); ++i) {
    const bool picks_again =
        indices.byte_strides()[i] == 0 &&
        (by == IndexedBy::kAxis ||
         (by == IndexedBy::kElements ? i == axis : i + 1 < index_dims.size()));
    if (!picks_again) continue;
    const size_t dim = by == IndexedBy::kAxis ? axis + i : i;
    const size_t from_end = picked.size() - 1 - dim;
    const int64_t stride = BroadcastStride(updates, strides, from_end);
    if (stride != 0 && (combine != Combine::kAssign || is_packed)) continue;
    first_update += (picked[dim] - 1) * stride;
    index_dims[i] = picked[dim] = 1;
    if (from_end < update_dims.size())
      update_dims[update_dims.size() - 1 - from_end] = 1;
  }
  return {{indices.type(), indices.data(), absl::MakeConstSpan(index_dims),
           indices.byte_strides()},
          {updates.type(), first_update, absl::MakeConstSpan(update_dims),
           update_strides},
          absl::MakeConstSpan(picked)};
}

[[gnu::noinline]] absl::Status RunAsGiven(Call& call,
                                          const Scattering& scattering,
                                          IndexedBy by,
                                          const TensorView& indices,
                                          size_t axis, const IndexRule& rule) {
  return IndexedScatter(call, scattering, by, indices, axis, rule, nullptr)
      .Run();
}

[[gnu::noinline]] absl::Status RunWithExtras(Call& call,
                                             const Scattering& scattering,
                                             const TensorView& indices,
                                             size_t axis,
                                             const IndexRule& rule) {
  const UpdateExtras extras(call.context, scattering.extras, indices.shape());
  return IndexedScatter(call, scattering, IndexedBy::kAxis, indices, axis, rule,
                        &extras)
      .Run();
}

[[gnu::noinline]] absl::Status RunReordered(Call& call, const Scattering& given,
                                            IndexedBy by,
                                            const TensorView& indices,
                                            size_t axis,
                                            const IndexRule& rule) {
  const DimensionOrder order(given.out);
  if (!order.differs()) return RunAsGiven(call, given, by, indices, axis, rule);
  const TensorView updates = order.Of(given.updates, given.picked);
  const absl::Status status =
      RunAsGiven(call,
                 {order.Of(given.data), updates, updates.shape(),
                  given.arithmetic, order.ToWrite(given.out), given.out_is_new},
                 by, by == IndexedBy::kAxis ? indices : order.Of(indices),
                 order.PlaceOf(axis), rule);
  return InGivenOrder(status, call.context, given.data, axis, indices, rule);
}

// Reordering the dimensions keeps the order of each element's updates.
absl::Status RunIndexed(Call& call, const Scattering& scattering, IndexedBy by,
                        const TensorView& indices, size_t axis,
                        const IndexRule& rule) {
  const bool keeps_rank =
      by == IndexedBy::kElements ||
      (by == IndexedBy::kAxis && indices.shape().NumDimensions() == 1);
  return (keeps_rank && !scattering.out.is_contiguous()
              ? RunReordered
              : RunAsGiven)(call, scattering, by, indices, axis, rule);
}

}  // namespace

absl::Status CopyData(Call& call, const Scattering& scattering) {
  if (scattering.is_in_place() || scattering.data.size() == 0)
    return absl::OkStatus();
  return CopyWhole(call, scattering.data, scattering.out);
}

absl::Status ScatterByIndices(Call& call, const Scattering& scattering,
                              IndexedBy by, const TensorView& indices,
                              size_t axis, const IndexRule& rule) {
  if (scattering.data.size() == 0 || scattering.picked.Size() == 0) {
    const size_t depth =
        by == IndexedBy::kTuples ? indices.shape().GetDims().back() : 1;
    PLUCK_RETURN_IF_ERROR(CheckEveryIndex(call.context, scattering.data, axis,
                                          depth, indices, rule));
    return CopyData(call, scattering);
  }
  if (scattering.extras.any())
    return RunWithExtras(call, scattering, indices, axis, rule);
  const Combine combine = scattering.arithmetic.combine;
  if (indices.is_contiguous() || combine == Combine::kAdd ||
      combine == Combine::kMul) {
    return RunIndexed(call, scattering, by, indices, axis, rule);
  }
  const Shortened less = WithoutRepeats(scattering, by, indices, axis);
  return RunIndexed(
      call,
      {scattering.data, less.updates, less.picked, scattering.arithmetic,
       scattering.out, scattering.out_is_new},
      by, less.indices, axis, rule);
}

}  // namespace pluck::internal
