#include "pluck/kernels/internal/scatter/masked_steps.h"

#include "pluck/kernels/internal/masks/bitmap_picks.h"
#include "pluck/kernels/internal/scatter/expand_values.h"
#include "pluck/kernels/internal/scatter/run_scatter.h"

namespace pluck::internal {

absl::Status ScatterByBitmap(Call& call, const Scattering& scattering,
                             size_t rank, const Bitmap& bitmap) {
  const TensorView& data = scattering.data;
  if (data.size() == 0 || bitmap.hits() == 0) return CopyData(call, scattering);
  const MaskedRows selection =
      DescribeCompress(scattering.out, 0, rank, bitmap.hits());
  const Addressing& rows = selection.rows;
  const RowLayout values(scattering.updates, scattering.picked,
                         rows.row.size());
  ScatterTraits traits = TraitsOf(scattering.out, values);
  traits.has_dense_rows = selection.candidates.IsLine(rows.row_units());
  traits.mask_size = bitmap.size;
  const ScatterPlan plan =
      PlanScatter(rows, values, scattering.arithmetic, traits, call.resources);
  call.Note(plan);
  const bool expands = plan.ownership == Ownership::kWords;
  // Expanding into another tensor writes every row, so it copies the data too.
  const bool copies_too = expands && data.is_contiguous();
  if (!copies_too) PLUCK_RETURN_IF_ERROR(CopyData(call, scattering));
  auto* const out = static_cast<uint8_t*>(scattering.out.data());
  if (expands) {
    ExpandValues(call.context, plan, bitmap, rows.row_units(), values,
                 copies_too ? static_cast<const uint8_t*>(data.data()) : out,
                 out);
    return absl::OkStatus();
  }
  const int64_t target = TargetOf(call.context);
  const DecodePlan decode =
      PlanDecoding(call.resources.tuning, CompressionOf(target));
  const BitmapPicks picks(target, decode, bitmap, selection.candidates);
  FirstBadIndex none;
  return RowUpdater::With(call.context, plan, rows, values, scattering.out,
                          [&](const RowUpdater& updater) {
                            RunScatter(call.context, plan, rows, picks, updater,
                                       /*extras=*/nullptr, none);
                          });
}

}  // namespace pluck::internal
