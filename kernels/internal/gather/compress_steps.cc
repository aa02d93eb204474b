#include "pluck/kernels/internal/gather/compress_steps.h"

#include "pluck/kernels/internal/gather/compress_rows.h"
#include "pluck/kernels/internal/gather/run_copy.h"
#include "pluck/kernels/internal/masks/bitmap_picks.h"
#include "pluck/kernels/internal/masks/tiny_mask.h"

namespace pluck::internal {

namespace {

absl::Status PlanAndCopy(Call& call, const MaskedRows& selection,
                         const Bitmap& bitmap, const CopyBuffers& buffers) {
  const Addressing& rows = selection.rows;
  const OutputTraits traits = buffers.Traits();
  // The compressing loop needs each slab's rows end to end.
  const bool are_end_to_end = traits.has_contiguous_rows && traits.gap == 0 &&
                              traits.line_rows >= bitmap.hits();
  if (const auto plan = PlanCompress(selection, bitmap.size, call.resources);
      plan && are_end_to_end) {
    call.Note(*plan);
    CompressRows(call.context, *plan, selection, bitmap, buffers);
    return absl::OkStatus();
  }
  const int64_t target = TargetOf(call.context);
  const DecodePlan decode =
      PlanDecoding(call.resources.tuning, CompressionOf(target));
  const CopyPlan plan = PlanCopy(rows, PickTraits(), traits, call.resources);
  call.Note(decode);
  call.Note(plan);
  FirstBadIndex none;
  return RunCopy(call.context, plan, rows,
                 BitmapPicks(target, decode, bitmap, selection.candidates),
                 buffers, {0, rows.out_rows()}, none);
}

}  // namespace

absl::Status CopyByBitmap(Call& call, const TensorView& data, size_t begin,
                          size_t end, const Bitmap& bitmap,
                          const MutableTensorView& out) {
  if (data.size() == 0 || bitmap.hits() == 0) return absl::OkStatus();
  const MaskedRows selection =
      DescribeCompress(data, begin, end, bitmap.hits());
  return WithCopyBuffers(data, out, selection.rows.row.size(), nullptr,
                         [&](const CopyBuffers& buffers) {
                           return PlanAndCopy(call, selection, bitmap, buffers);
                         });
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
                           {&data, mask.view}, out, OutputForms::kStrided))
    return false;
  int64_t step = tiny.row_bytes();
  if (const TensorView* const strided = output.strided()) {
    const std::optional<RowStrides> strides =
        EvenStridesOf(*strided, 0, tiny.selected_shape().after.size());
    if (!strides) return false;
    step = strides->row;
  }
  tiny.CopyOut(data.data(), step, out);
  return FinishWithoutCall(context, name, data,
                           mask.view == &data ? nullptr : mask.view, 0,
                           TinyPlan{tiny.hits()});
}

}  // namespace pluck::internal
