#include "pluck/kernels/boolean_mask.h"

#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/gather/compress_steps.h"
#include "pluck/kernels/internal/layout/checks.h"
#include "pluck/kernels/internal/masks/find_hits.h"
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

absl::Status Run(Call& call, const TensorView& data, const Mask& mask,
                 Output& output) {
  if (mask.is_long()) {
    PLUCK_RETURN_IF_ERROR(
        Check(data, mask.view->shape(), kUnknownDim).status());
    PLUCK_RETURN_IF_ERROR(output.CheckEarly(data.type(), call.operands));
  }
  MaskHits hits;
  PLUCK_RETURN_IF_ERROR(hits.Find(call, "mask", mask));
  PLUCK_ASSIGN_OR_RETURN(const TensorShape shape,
                         Check(data, hits.shape(), hits.bitmap().hits()));
  PLUCK_ASSIGN_OR_RETURN(const MutableTensorView out,
                         call.ProvideView(output, data.type(), shape));
  return CopyByBitmap(call, data, 0, hits.shape().NumDimensions(),
                      hits.bitmap(), out);
}

}  // namespace

absl::Status internal::BooleanMaskTo(const Context& context,
                                     const TensorView& data, const Mask& mask,
                                     Output& output) {
  if (TryTinyCompress(context, kName, data, mask, output))
    return absl::OkStatus();
  Call call(context, kName, {&data, mask.view}, std::nullopt,
            OutputForms::kStrided);
  return call.Finish(Run(call, data, mask, output));
}

absl::StatusOr<TensorShape> InferBooleanMaskShape(const TensorShape& data,
                                                  const TensorShape& mask) {
  return WithErrorPrefix(kName, BooleanMaskShape(data, mask, kUnknownDim));
}

absl::StatusOr<TensorShape> InferBooleanMaskShape(const TensorShape& data,
                                                  const NonZeroScan& mask) {
  PLUCK_ASSIGN_OR_RETURN(
      const TensorShape* const shape,
      WithErrorPrefix(kName, CheckMask("mask", MaskOf(mask))));
  return WithErrorPrefix(kName, BooleanMaskShape(data, *shape, mask.count()));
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
  return output.Take(BooleanMaskTo(context, data, MaskOf(mask), output));
}

absl::Status BooleanMaskInto(const Context& context, const TensorView& data,
                             const TensorView& mask,
                             const MutableTensorView& out) {
  GivenTensor output(out);
  return BooleanMaskTo(context, data, mask, output);
}

absl::Status BooleanMaskInto(const Context& context, const TensorView& data,
                             const NonZeroScan& mask,
                             const MutableTensorView& out) {
  GivenTensor output(out);
  return BooleanMaskTo(context, data, MaskOf(mask), output);
}

}  // namespace pluck
