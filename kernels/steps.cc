#include "pluck/kernels/steps.h"

#include "pluck/base/status.h"
#include "pluck/kernels/layout/checks.h"
#include "pluck/kernels/masks/scan.h"
#include "pluck/kernels/rows/bitmap_picks.h"
#include "pluck/kernels/rows/index_picks.h"
#include "pluck/kernels/rows/run_copy.h"

namespace pluck::internal {

absl::Status CopyByIndices(Call& call, const IndexedRows& selection,
                           const TensorView& data, const TensorView& indices,
                           void* out, IndexMode mode, const void* fill) {
  const IndexPicks picks(call.context, data, indices, selection.indices, mode);
  const CopyBuffers buffers(data, out, fill);
  const bool is_large =
      selection.rows.data_bytes >= call.resources.tuning.prefetch_min_bytes;
  call.copy = PlanCopy(selection.rows, picks.Traits(is_large),
                       buffers.alignment(), call.resources);
  return RunCopy(call.context, *call.copy, selection.rows, picks, buffers);
}

absl::Status CopyByBitmap(Call& call, const TensorView& data, size_t begin,
                          size_t end, const Bitmap& bitmap, void* out) {
  if (data.size() == 0 || bitmap.hits() == 0) return absl::OkStatus();
  const MaskedRows selection =
      DescribeCompress(data, begin, end, bitmap.hits());
  const CopyBuffers buffers(data, out);
  call.copy = PlanCopy(selection.rows, TraitsOf(bitmap, TargetOf(call.context)),
                       buffers.alignment(), call.resources);
  return RunCopy(call.context, *call.copy, selection, bitmap, buffers);
}

absl::Status ScanHits(Call& call, const char* name, const TensorView& x,
                      const Comparison* comparison, BitmapStorage& storage) {
  PLUCK_RETURN_IF_ERROR(CheckInput(name, x));
  PLUCK_ASSIGN_OR_RETURN(const HitRule rule,
                         MakeHitRule(name, x.type(), comparison));
  PLUCK_RETURN_IF_ERROR(storage.Reserve(*Access::AllocatorOf(call.context),
                                        x.size(),
                                        call.resources.tuning.chunk_words));
  if (x.size() != 0) {
    const StridedLayout elements(x);
    call.scan = PlanScan(elements, x.type(), rule, call.resources);
    RunScan(call.context, *call.scan, x, elements, storage.bitmap());
    call.resources.awake = call.scan->tasks > 1;
  }
  call.hits = storage.bitmap().hits();
  return absl::OkStatus();
}

absl::StatusOr<int64_t> CountHits(Call& call, const TensorView& x,
                                  const Comparison* comparison) {
  PLUCK_RETURN_IF_ERROR(CheckInput("x", x));
  PLUCK_ASSIGN_OR_RETURN(const HitRule rule,
                         MakeHitRule("x", x.type(), comparison));
  if (x.size() == 0) return 0;
  // Order does not matter to a count: memory's own is the fastest, and a
  // broadcast dimension only multiplies.
  const StridedLayout elements = StridedLayout::InMemoryOrder(x);
  call.scan = PlanScan(elements, x.type(), rule, call.resources);
  call.hits = RunCount(call.context, *call.scan, x, elements) *
              (x.size() / elements.size());
  return *call.hits;
}

}  // namespace pluck::internal
