#include "pluck/kernels/boolean_mask.h"

#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/gather/copy_steps.h"
#include "pluck/kernels/internal/layout/checks.h"
#include "pluck/kernels/internal/masks/find_hits.h"
#include "pluck/kernels/internal/masks/scan_state.h"
#include "pluck/kernels/internal/operators.h"
#include "pluck/shape/output_shape.h"

namespace pluck {

namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

constexpr char kName[] = "BooleanMask";

absl::StatusOr<TensorShape> Check(const TensorView& data,
                                  const TensorShape& mask, int64_t hits) {
  PLUCK_RETURN_IF_ERROR(CheckInput("data", data));
  return BooleanMaskShape(data.shape(), mask, hits);
}

// `mask` is the shape of what the bitmap was made from.
absl::Status Run(Call& call, const TensorView& data, const TensorShape& mask,
                 const Bitmap& bitmap, Output& output) {
  PLUCK_ASSIGN_OR_RETURN(const TensorShape shape,
                         Check(data, mask, bitmap.hits()));
  PLUCK_ASSIGN_OR_RETURN(void* const out, output.Provide(data.type(), shape));
  return CopyByBitmap(call, data, 0, mask.NumDimensions(), bitmap, out);
}

absl::Status ScanAndRun(Call& call, const TensorView& data,
                        const TensorView& mask, Output& output) {
  if (IsLongScan(mask)) {
    PLUCK_RETURN_IF_ERROR(Check(data, mask.shape(), kUnknownDim).status());
    PLUCK_RETURN_IF_ERROR(output.CheckEarly(data.type()));
  }
  BitmapStorage storage;
  PLUCK_RETURN_IF_ERROR(ScanHits(call, "mask", mask, nullptr, storage));
  return Run(call, data, mask.shape(), storage.bitmap(), output);
}

}  // namespace

absl::Status internal::BooleanMaskTo(const Context& context,
                                     const TensorView& data,
                                     const TensorView& mask, Output& output) {
  Call call(context, kName, &data, &mask);
  return call.Finish(ScanAndRun(call, data, mask, output));
}

absl::Status internal::BooleanMaskTo(const Context& context,
                                     const TensorView& data,
                                     const NonZeroScan& mask, Output& output) {
  Call call(context, kName, &data);
  const absl::StatusOr<const ScanState*> scan = ScanState::Of(mask);
  if (!scan.ok()) return call.Finish(scan.status());
  return call.Finish(
      Run(call, data, (*scan)->shape, (*scan)->UseIn(call), output));
}

absl::StatusOr<TensorShape> InferBooleanMaskShape(const TensorShape& data,
                                                  const TensorShape& mask) {
  return WithErrorPrefix(kName, BooleanMaskShape(data, mask, kUnknownDim));
}

absl::StatusOr<TensorShape> InferBooleanMaskShape(const TensorShape& data,
                                                  const NonZeroScan& mask) {
  PLUCK_ASSIGN_OR_RETURN(const ScanState* scan,
                         WithErrorPrefix(kName, ScanState::Of(mask)));
  return WithErrorPrefix(kName,
                         BooleanMaskShape(data, scan->shape, mask.count()));
}

absl::StatusOr<Tensor> BooleanMask(const Context& context,
                                   const TensorView& data,
                                   const TensorView& mask) {
  NewTensor output(context);
  return output.Take(BooleanMaskTo(context, data, mask, output));
}

absl::StatusOr<Tensor> BooleanMask(const Context& context,
                                   const TensorView& data,
                                   const NonZeroScan& mask) {
  NewTensor output(context);
  return output.Take(BooleanMaskTo(context, data, mask, output));
}

absl::Status BooleanMaskInto(const Context& context, const TensorView& data,
                             const TensorView& mask,
                             const MutableTensorView& out) {
  GivenTensor output(out, {&data, &mask});
  return BooleanMaskTo(context, data, mask, output);
}

absl::Status BooleanMaskInto(const Context& context, const TensorView& data,
                             const NonZeroScan& mask,
                             const MutableTensorView& out) {
  GivenTensor output(out, {&data});
  return BooleanMaskTo(context, data, mask, output);
}

}  // namespace pluck
