#include "pluck/kernels/internal/gather/copy_whole.h"

#include <cstring>

#include "pluck/kernels/internal/gather/copy_sinks.h"
#include "pluck/kernels/internal/layout/dimension_order.h"

namespace pluck::internal {

namespace {

absl::Status CopyOneRow(Call& call, const Addressing& rows,
                        const CopyBuffers& buffers) {
  const CopyPlan plan =
      PlanCopy(rows, PickTraits(), buffers.Traits(), call.resources);
  call.Note(plan);
  call.resources.awake |= plan.tasks > 1;
  const int64_t target = TargetOf(call.context);
  const int64_t tasks =
      plan.traversal == Traversal::kPartsOfRows ? plan.tasks : 1;
  return WithCopySink(
      call.context, plan, rows, buffers, [&](const PartSink& sink) {
        ForEachRange(call.context, tasks, rows.row.size(), plan.grain,
                     [&](int64_t begin, int64_t end) {
                       const StoreScope scope(GetCopyLoops(target),
                                              plan.row.stores);
                       sink.TakePart(0, begin, end - begin, begin);
                     });
      });
}

absl::Status CopyInOrder(Call& call, const TensorView& data,
                         const MutableTensorView& out) {
  const int64_t bytes = data.size() * data.type()->BitWidth() / 8;
  if (data.is_contiguous() && out.is_contiguous() &&
      KindOf(data.type()) == ElementKind::kPlain &&
      2 * bytes < call.resources.tuning.parallel_min_bytes) {
    std::memcpy(out.data(), data.data(), bytes);
    return absl::OkStatus();
  }
  // The whole tensor is one row, which is picked once.
  const Addressing rows = DescribeCompress(data, 0, 0, /*hits=*/1).rows;
  return WithCopyBuffers(data, out, data.size(), nullptr,
                         [&](const CopyBuffers& buffers) {
                           return CopyOneRow(call, rows, buffers);
                         });
}

// Takes the dimensions in the order of the output's strides.
[[gnu::noinline]] absl::Status CopyToStrided(Call& call, const TensorView& data,
                                             const MutableTensorView& out) {
  const DimensionOrder order(out);
  return CopyInOrder(call, order.Of(data), order.ToWrite(out));
}

}  // namespace

absl::Status CopyWhole(Call& call, const TensorView& data,
                       const MutableTensorView& out) {
  return out.is_contiguous() ? CopyInOrder(call, data, out)
                             : CopyToStrided(call, data, out);
}

}  // namespace pluck::internal
