#include "pluck/kernels/internal/gather/copy_steps.h"

#include <utility>

#include "pluck/base/status.h"
#include "pluck/kernels/internal/gather/dense_copy.h"
#include "pluck/kernels/internal/gather/look_up.h"
#include "pluck/kernels/internal/gather/run_copy.h"
#include "pluck/kernels/internal/layout/dimension_order.h"
#include "pluck/kernels/internal/picks/index_picks.h"

namespace pluck::internal {
namespace {

// Plans and copies some rows of the output, from `data`. Not inlined, so that
// its stack frame is never there twice.
[[gnu::noinline]] absl::Status CopyRange(Call& call, const Gathering& gathering,
                                         const TensorView& data,
                                         const IndexedRows& selection,
                                         RowRange range,
                                         FirstBadIndex& first_bad) {
  const Addressing& rows = selection.rows;
  const IndexPicks picks(call.context, data, gathering.indices,
                         selection.indices, gathering.rule);
  const auto copy = [&](const CopyBuffers& buffers) {
    const CopyPlan plan =
        PlanCopy(rows, picks.Traits(), buffers.Traits(), call.resources,
                 range.last - range.first == rows.out_rows());
    call.Note(plan);
    return plan.traversal == Traversal::kLookUp
               ? RunLookUp(call.context, plan, rows, picks, buffers, range,
                           first_bad)
               : RunCopy(call.context, plan, rows, picks, buffers, range,
                         first_bad);
  };
  return WithCopyBuffers(data, gathering.out, rows.row.size(), gathering.fill,
                         copy);
}

// Makes a contiguous copy of strided data if that is faster, and returns the
// copy, or else null. The copy is in `scratch`, or at the end of the output.
// Scratch only saves time, so a failed allocation is no error. Not inlined, so
// that its stack frame is freed before rows are copied.
[[gnu::noinline]] const void* MakeDense(Call& call, const Gathering& gathering,
                                        const Addressing& rows,
                                        Tensor& scratch) {
  const TensorView& data = gathering.data;
  const StridedLayout elements(data);
  std::optional<DensePlan> plan =
      PlanDenseCopy(rows, elements, gathering.may_allocate, call.resources);
  if (plan && plan->uses_scratch) {
    absl::StatusOr<Tensor> room =
        AllocateTensor(call.context, data.type(), data.shape());
    if (room.ok()) {
      scratch = *std::move(room);
    } else {
      plan =
          PlanDenseCopy(rows, elements, /*may_allocate=*/false, call.resources);
    }
  }
  const MutableTensorView& out = gathering.out;
  const bool out_has_room = out.is_contiguous() && out.type() == data.type();
  if (!plan || (!plan->uses_scratch && !out_has_room)) return nullptr;
  call.Note(*plan);
  uint8_t* const copy =
      plan->uses_scratch ? static_cast<uint8_t*>(scratch.data())
                         : static_cast<uint8_t*>(out.data()) +
                               (rows.out_elements() - data.size()) * rows.width;
  RunDenseCopy(call.context, *plan, elements, rows.width, data.data(), copy);
  call.resources.awake = plan->tasks > 1;
  return copy;
}

using Describe = absl::FunctionRef<IndexedRows(const TensorView&)>;

// Copies the first `count` rows of the output from MakeDense's copy. Not
// inlined, so that its stack frame is freed before the other rows are copied.
[[gnu::noinline]] absl::Status CopyFromDense(Call& call,
                                             const Gathering& gathering,
                                             const void* copy,
                                             Describe describe, int64_t count,
                                             FirstBadIndex& first_bad) {
  const TensorView dense(gathering.data.type(), copy, gathering.data.shape());
  return CopyRange(call, gathering, dense, describe(dense), {0, count},
                   first_bad);
}

// Copies strided data, by way of a contiguous copy if that is faster.
[[gnu::noinline]] absl::Status CopyStrided(Call& call,
                                           const Gathering& gathering,
                                           const IndexedRows& strided,
                                           Describe describe,
                                           FirstBadIndex& first_bad) {
  const TensorView& data = gathering.data;
  const Addressing& rows = strided.rows;
  Tensor scratch;
  int64_t done = 0;
  if (const void* const copy = MakeDense(call, gathering, rows, scratch)) {
    // Rows that would overwrite the copy come last, from the data itself.
    done = rows.out_rows() -
           (copy == scratch.data() ? 0 : data.size() / rows.row.size());
    PLUCK_RETURN_IF_ERROR(
        CopyFromDense(call, gathering, copy, describe, done, first_bad));
  }
  if (done == rows.out_rows()) return absl::OkStatus();
  return CopyRange(call, gathering, data, strided, {done, rows.out_rows()},
                   first_bad);
}

absl::Status CopyAsGiven(Call& call, const Gathering& gathering, IndexedBy by,
                         size_t axis, size_t batch_dims) {
  const TensorView& indices = gathering.indices;
  return CopyByIndices(call, gathering, [&](const TensorView& from) {
    return by == IndexedBy::kAxis
               ? DescribeGather(from, indices, axis, batch_dims)
               : DescribeGatherElements(from, indices, axis);
  });
}

// Not inlined, so that other calls do not pay for this stack frame.
[[gnu::noinline]] absl::Status CopyReordered(Call& call, const Gathering& given,
                                             IndexedBy by, size_t axis) {
  const DimensionOrder order(given.out);
  // Contiguous rows are transposed by tiles as they are written.
  const bool has_rows = by == IndexedBy::kAxis && given.data.is_contiguous() &&
                        given.data.shape().SizeFromDimension(axis + 1) > 1;
  if (!order.differs() || has_rows || given.data.size() == 0)
    return CopyAsGiven(call, given, by, axis, 0);
  const absl::Status status = CopyAsGiven(
      call,
      {order.Of(given.data),
       by == IndexedBy::kAxis ? given.indices : order.Of(given.indices),
       order.ToWrite(given.out), given.may_allocate, given.rule, given.fill},
      by, order.PlaceOf(axis), 0);
  return InGivenOrder(status, call.context, given.data, axis, given.indices,
                      given.rule);
}

}  // namespace

absl::Status CopyByIndices(
    Call& call, const Gathering& gathering,
    absl::FunctionRef<IndexedRows(const TensorView&)> describe) {
  const TensorView& data = gathering.data;
  const IndexedRows selection = describe(data);
  FirstBadIndex first_bad;
  PLUCK_RETURN_IF_ERROR(
      data.is_contiguous()
          ? CopyRange(call, gathering, data, selection,
                      {0, selection.rows.out_rows()}, first_bad)
          : CopyStrided(call, gathering, selection, describe, first_bad));
  return IndexStatus(data, gathering.indices, selection.indices,
                     first_bad.get());
}

absl::Status CopyAlongAxis(Call& call, const Gathering& gathering, IndexedBy by,
                           size_t axis, size_t batch_dims) {
  const bool keeps_rank =
      by == IndexedBy::kElements ||
      (batch_dims == 0 && gathering.indices.shape().NumDimensions() == 1);
  return keeps_rank && !gathering.out.is_contiguous()
             ? CopyReordered(call, gathering, by, axis)
             : CopyAsGiven(call, gathering, by, axis, batch_dims);
}

}  // namespace pluck::internal
