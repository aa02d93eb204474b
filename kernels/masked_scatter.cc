#include "pluck/kernels/masked_scatter.h"

#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/layout/checks.h"
#include "pluck/kernels/internal/masks/find_hits.h"
#include "pluck/kernels/internal/masks/scan_state.h"
#include "pluck/kernels/internal/operators.h"
#include "pluck/kernels/internal/scatter/scatter_steps.h"
#include "pluck/shape/output_shape.h"

namespace pluck {
namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

constexpr char kName[] = "MaskedScatter";

// That of data[mask], if the values can be broadcast to it.
absl::StatusOr<TensorShape> PickedShape(const TensorShape& data,
                                        const TensorShape& mask,
                                        const TensorShape& values,
                                        int64_t hits) {
  PLUCK_ASSIGN_OR_RETURN(TensorShape picked,
                         BooleanMaskShape(data, mask, hits));
  PLUCK_RETURN_IF_ERROR(CheckBroadcast("values", values, picked,
                                       "a row for each hit of the mask"));
  return picked;
}

absl::StatusOr<TensorShape> Check(const TensorView& data,
                                  const TensorShape& mask,
                                  const TensorView& values, int64_t hits) {
  PLUCK_RETURN_IF_ERROR(CheckInput("data", data));
  PLUCK_RETURN_IF_ERROR(CheckLikeData("values", values, data));
  return PickedShape(data.shape(), mask, values.shape(), hits);
}

// `mask` is the shape of what the bitmap was made from.
absl::Status Run(Call& call, const TensorView& data, const TensorShape& mask,
                 const Bitmap& bitmap, const TensorView& values,
                 Output& output) {
  PLUCK_ASSIGN_OR_RETURN(const TensorShape picked,
                         Check(data, mask, values, bitmap.hits()));
  PLUCK_ASSIGN_OR_RETURN(void* const out,
                         output.Provide(data.type(), data.shape()));
  output.ExpectWork(picked.Size());
  return ScatterByBitmap(
      call,
      {data, values, picked, *ArithmeticOf(data.type(), Reduction::kNone), out,
       output.may_allocate()},
      mask.NumDimensions(), bitmap);
}

absl::Status ScanAndRun(Call& call, const TensorView& data,
                        const TensorView& mask, const TensorView& values,
                        Output& output) {
  if (IsLongScan(mask)) {
    PLUCK_RETURN_IF_ERROR(
        Check(data, mask.shape(), values, kUnknownDim).status());
    PLUCK_RETURN_IF_ERROR(output.CheckEarly(data.type()));
  }
  BitmapStorage storage;
  PLUCK_RETURN_IF_ERROR(
      ScanHits(call, "mask", mask, nullptr, storage, ScanScratch::kOneBit));
  return Run(call, data, mask.shape(), storage.bitmap(), values, output);
}

}  // namespace

absl::Status internal::MaskedScatterTo(const Context& context,
                                       const TensorView& data,
                                       const TensorView& mask,
                                       const TensorView& values,
                                       Output& output) {
  Call call(context, kName, &data, &mask);
  return call.Finish(ScanAndRun(call, data, mask, values, output));
}

absl::Status internal::MaskedScatterTo(const Context& context,
                                       const TensorView& data,
                                       const NonZeroScan& mask,
                                       const TensorView& values,
                                       Output& output) {
  Call call(context, kName, &data);
  const absl::StatusOr<const ScanState*> scan = ScanState::Of(mask);
  if (!scan.ok()) return call.Finish(scan.status());
  return call.Finish(
      Run(call, data, (*scan)->shape, (*scan)->UseIn(call), values, output));
}

absl::StatusOr<TensorShape> InferMaskedScatterShape(const TensorShape& data,
                                                    const TensorShape& mask,
                                                    const TensorShape& values) {
  PLUCK_RETURN_IF_ERROR(WithErrorPrefix(
      kName, PickedShape(data, mask, values, kUnknownDim).status()));
  return SameShape(data);
}

absl::StatusOr<Tensor> MaskedScatter(const Context& context,
                                     const TensorView& data,
                                     const TensorView& mask,
                                     const TensorView& values,
                                     const MaskedScatterOptions& /*options*/) {
  NewTensor output(context);
  return output.Take(MaskedScatterTo(context, data, mask, values, output));
}

absl::Status MaskedScatterInto(const Context& context, const TensorView& data,
                               const TensorView& mask, const TensorView& values,
                               const MutableTensorView& out,
                               const MaskedScatterOptions& /*options*/) {
  GivenTensor output(out, {UnlessInPlace(data, out), &values, &mask});
  return MaskedScatterTo(context, data, mask, values, output);
}

absl::Status MaskedScatterInPlace(const Context& context,
                                  const MutableTensorView& data,
                                  const TensorView& mask,
                                  const TensorView& values,
                                  const MaskedScatterOptions& options) {
  return MaskedScatterInto(context, data, mask, values, data, options);
}

absl::StatusOr<Tensor> MaskedScatter(const Context& context,
                                     const TensorView& data,
                                     const NonZeroScan& mask,
                                     const TensorView& values,
                                     const MaskedScatterOptions& /*options*/) {
  NewTensor output(context);
  return output.Take(MaskedScatterTo(context, data, mask, values, output));
}

absl::Status MaskedScatterInto(const Context& context, const TensorView& data,
                               const NonZeroScan& mask,
                               const TensorView& values,
                               const MutableTensorView& out,
                               const MaskedScatterOptions& /*options*/) {
  GivenTensor output(out, {UnlessInPlace(data, out), &values});
  return MaskedScatterTo(context, data, mask, values, output);
}

absl::Status MaskedScatterInPlace(const Context& context,
                                  const MutableTensorView& data,
                                  const NonZeroScan& mask,
                                  const TensorView& values,
                                  const MaskedScatterOptions& options) {
  return MaskedScatterInto(context, data, mask, values, data, options);
}

}  // namespace pluck
