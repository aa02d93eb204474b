#include "pluck/kernels/internal/gather/copy_whole.h"

#include <cstring>

#include "pluck/kernels/internal/gather/copy_sinks.h"

namespace pluck::internal {

absl::Status CopyWhole(Call& call, const TensorView& data, void* out) {
  const int64_t bytes = data.size() * data.type()->BitWidth() / 8;
  if (data.is_contiguous() && KindOf(data.type()) == ElementKind::kPlain &&
      2 * bytes < call.resources.tuning.parallel_min_bytes) {
    std::memcpy(out, data.data(), bytes);
    return absl::OkStatus();
  }
  // The whole tensor is one row, which is picked once.
  const Addressing rows = DescribeCompress(data, 0, 0, /*hits=*/1).rows;
  const CopyBuffers buffers(data, out);
  const CopyPlan plan =
      PlanCopy(rows, PickTraits(), buffers.out_is_aligned(), call.resources);
  call.Note(plan);
  call.resources.awake |= plan.tasks > 1;
  const int64_t target = TargetOf(call.context);
  const int64_t tasks =
      plan.traversal == Traversal::kPartsOfRows ? plan.tasks : 1;
  return WithCopySink(target, plan, rows, buffers, [&](const PartSink& sink) {
    ForEachRange(call.context, tasks, data.size(), plan.grain,
                 [&](int64_t begin, int64_t end) {
                   const StoreScope scope(GetCopyLoops(target),
                                          plan.row.stores);
                   sink.TakePart(0, begin, end - begin, begin);
                 });
  });
}

}  // namespace pluck::internal
