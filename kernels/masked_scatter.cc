#include "pluck/kernels/masked_scatter.h"

#include <cstring>
#include <optional>

#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/layout/checks.h"
#include "pluck/kernels/internal/masks/find_hits.h"
#include "pluck/kernels/internal/masks/tiny_mask.h"
#include "pluck/kernels/internal/operators.h"
#include "pluck/kernels/internal/scatter/masked_steps.h"
#include "pluck/shape/output_shape.h"

namespace pluck {
namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

constexpr char kName[] = "MaskedScatter";

// Returns the shape of data[mask], or an error if the values cannot be
// broadcast to that shape.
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
  PLUCK_RETURN_IF_ERROR(
      CheckLikeData("values", values, data, /*converts=*/true));
  return PickedShape(data.shape(), mask, values.shape(), hits);
}

absl::Status Run(Call& call, const TensorView& data, const Mask& mask,
                 const TensorView& values, Output& output) {
  if (mask.is_long()) {
    PLUCK_RETURN_IF_ERROR(
        Check(data, mask.view->shape(), values, kUnknownDim).status());
    PLUCK_RETURN_IF_ERROR(output.CheckEarly(data.type(), call.operands));
  }
  MaskHits hits;
  PLUCK_RETURN_IF_ERROR(hits.Find(call, "mask", mask, ScanScratch::kOneBit));
  PLUCK_ASSIGN_OR_RETURN(
      const TensorShape picked,
      Check(data, hits.shape(), values, hits.bitmap().hits()));
  PLUCK_ASSIGN_OR_RETURN(const MutableTensorView out,
                         call.ProvideView(output, data.type(), data.shape()));
  output.ExpectWork(picked.Size());
  return ScatterByBitmap(
      call,
      {data, values, picked, *ArithmeticOf(data.type(), Reduction::kNone), out,
       output.may_allocate()},
      hits.shape().NumDimensions(), hits.bitmap());
}

// Returns whether it has made the whole call. If not, it has changed nothing.
// See masks/tiny_mask.h.
PLUCK_TINY_PATH bool TryTinyCall(const Context& context, const TensorView& data,
                                 const Mask& mask, const TensorView& values,
                                 Output& output) {
  TinyMask tiny;
  if (values.size() < 0 || values.type() != data.type() ||
      !values.is_contiguous() ||
      !tiny.Scan(context, mask, TinyMask::kMostVisited) ||
      !tiny.SelectRows(context, data, *mask.view) ||
      2 * mask.view->size() * tiny.row_bytes() >= TinyBytesOf(context)) {
    return false;
  }
  const ShapeParts& picked = tiny.selected_shape();
  const bool is_one_row = ShapeParts{picked.after}.Is(values.shape());
  if (!is_one_row && !picked.Is(values.shape())) return false;
  void* out = nullptr;
  if (!output.ProvideEarly(data.type(), {data.shape().GetDims()},
                           {&data, mask.view, &values}, out,
                           OutputForms::kStridedOrInPlace) ||
      output.strided() != nullptr)
    return false;
  if (out != data.data())
    std::memcpy(out, data.data(), mask.view->size() * tiny.row_bytes());
  tiny.CopyIn(values.data(), is_one_row ? 0 : tiny.row_bytes(), out);
  return FinishWithoutCall(context, kName, data, mask.view, 0,
                           TinyPlan{tiny.hits()});
}

}  // namespace

absl::Status internal::MaskedScatterTo(const Context& context,
                                       const TensorView& data, const Mask& mask,
                                       const TensorView& values,
                                       Output& output) {
  if (TryTinyCall(context, data, mask, values, output)) return absl::OkStatus();
  Call call(context, kName, {&data, mask.view, &values}, std::nullopt,
            OutputForms::kStridedOrInPlace);
  return call.Finish(Run(call, data, mask, values, output));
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
  GivenTensor output(out);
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
  return output.Take(
      MaskedScatterTo(context, data, MaskOf(mask), values, output));
}

absl::Status MaskedScatterInto(const Context& context, const TensorView& data,
                               const NonZeroScan& mask,
                               const TensorView& values,
                               const MutableTensorView& out,
                               const MaskedScatterOptions& /*options*/) {
  GivenTensor output(out);
  return MaskedScatterTo(context, data, MaskOf(mask), values, output);
}

absl::Status MaskedScatterInPlace(const Context& context,
                                  const MutableTensorView& data,
                                  const NonZeroScan& mask,
                                  const TensorView& values,
                                  const MaskedScatterOptions& options) {
  return MaskedScatterInto(context, data, mask, values, data, options);
}

}  // namespace pluck
