#include "pluck/kernels/internal/gather/compress_steps.h"

#include "pluck/kernels/internal/gather/compress_rows.h"
#include "pluck/kernels/internal/gather/run_copy.h"
#include "pluck/kernels/internal/masks/bitmap_picks.h"
#include "pluck/kernels/internal/masks/tiny_mask.h"

namespace pluck::internal {

absl::Status CopyByBitmap(Call& call, const TensorView& data, size_t begin,
                          size_t end, const Bitmap& bitmap, void* out) {
  if (data.size() == 0 || bitmap.hits() == 0) return absl::OkStatus();
  const MaskedRows selection =
      DescribeCompress(data, begin, end, bitmap.hits());
  const Addressing& rows = selection.rows;
  const CopyBuffers buffers(data, out);
  if (const auto plan = PlanCompress(selection, bitmap.size, call.resources)) {
    call.Note(*plan);
    CompressRows(call.context, *plan, selection, bitmap, buffers);
    return absl::OkStatus();
  }
  const int64_t target = TargetOf(call.context);
  const DecodePlan decode =
      PlanDecoding(call.resources.tuning, CompressionOf(target));
  const CopyPlan plan =
      PlanCopy(rows, PickTraits(), buffers.out_is_aligned(), call.resources);
  call.Note(decode);
  call.Note(plan);
  FirstBadIndex none;
  return RunCopy(call.context, plan, rows,
                 BitmapPicks(target, decode, bitmap, selection.candidates),
                 buffers, {0, rows.out_rows()}, none);
}

PLUCK_TINY_PATH bool TryTinyCompress(const Context& context, const char* name,
                                     const TensorView& data, const Mask& mask,
                                     Output& output) {
  TinyMask tiny;
  if (!tiny.Scan(context, mask, TinyMask::kMostVisited) ||
      !tiny.SelectRows(context, data, *mask.view)) {
    return false;
  }
  void* out = nullptr;
  if (!output.ProvideEarly(data.type(), tiny.selected_shape(),
                           {&data, mask.view}, out))
    return false;
  tiny.CopyOut(data.data(), out);
  return FinishWithoutCall(context, name, data,
                           mask.view == &data ? nullptr : mask.view, 0,
                           TinyPlan{tiny.hits()});
}

}  // namespace pluck::internal
