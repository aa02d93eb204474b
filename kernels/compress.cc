#include "pluck/kernels/compress.h"

#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/gather/compress_steps.h"
#include "pluck/kernels/internal/layout/checks.h"
#include "pluck/kernels/internal/masks/find_hits.h"
#include "pluck/kernels/internal/operators.h"
#include "pluck/shape/output_shape.h"

namespace pluck {
namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

constexpr char kName[] = "Compress";

// Finds the errors that need no scan.
absl::Status CheckEarly(const Call& call, const TensorView& data,
                        const TensorView& condition,
                        std::optional<int64_t> axis, const Output& output) {
  PLUCK_RETURN_IF_ERROR(CheckInput("data", data));
  PLUCK_RETURN_IF_ERROR(
      CompressShape(data.shape(), condition.shape(), axis, kUnknownDim)
          .status());
  return output.CheckEarly(data.type(), call.operands);
}

absl::StatusOr<TensorShape> Check(const TensorView& data,
                                  const TensorShape& condition,
                                  const Bitmap& bitmap,
                                  std::optional<int64_t> axis) {
  PLUCK_RETURN_IF_ERROR(CheckInput("data", data));
  PLUCK_ASSIGN_OR_RETURN(
      TensorShape shape,
      CompressShape(data.shape(), condition, axis, bitmap.hits()));
  const int64_t size =
      axis ? data.shape()[*ResolveAxis(data.shape(), *axis)] : data.size();
  if (bitmap.size > size && bitmap.LastHit() >= size) {
    return absl::OutOfRangeError(absl::StrCat(
        "the condition is true at position ", bitmap.LastHit(),
        ", but there are only ", size,
        axis ? absl::StrCat(" slices (axis ", *axis, " of ") : " elements (in ",
        data.shape(), ")"));
  }
  return shape;
}

absl::Status Run(Call& call, const TensorView& data, const Mask& condition,
                 std::optional<int64_t> axis, Output& output) {
  if (condition.is_long())
    PLUCK_RETURN_IF_ERROR(
        CheckEarly(call, data, *condition.view, axis, output));
  MaskHits hits;
  PLUCK_RETURN_IF_ERROR(hits.Find(
      call, condition.comparison != nullptr ? "x" : "condition", condition));
  PLUCK_ASSIGN_OR_RETURN(const TensorShape shape,
                         Check(data, hits.shape(), hits.bitmap(), axis));
  PLUCK_ASSIGN_OR_RETURN(const MutableTensorView out,
                         call.ProvideView(output, data.type(), shape));
  const size_t begin = axis ? *ResolveAxis(data.shape(), *axis) : 0;
  const size_t end = axis ? begin + 1 : data.shape().NumDimensions();
  return CopyByBitmap(call, data, begin, end, hits.bitmap(), out);
}

}  // namespace

absl::Status internal::CompressTo(const Context& context,
                                  const TensorView& data, const Mask& condition,
                                  std::optional<int64_t> axis, Output& output) {
  const char* const name =
      condition.comparison != nullptr ? "CompressWhere" : kName;
  // In these cases, Compress is the same as BooleanMask.
  const size_t rank = axis ? 1 : data.shape().NumDimensions();
  if (condition.view != nullptr && axis.value_or(0) == 0 &&
      condition.view->shape().NumDimensions() == rank &&
      TryTinyCompress(context, name, data, condition, output)) {
    return absl::OkStatus();
  }
  Call call(context, name,
            {&data, condition.view == &data ? nullptr : condition.view}, axis,
            OutputForms::kStrided);
  return call.Finish(Run(call, data, condition, axis, output));
}

absl::StatusOr<TensorShape> InferCompressShape(const TensorShape& data,
                                               const TensorShape& condition,
                                               std::optional<int64_t> axis) {
  return WithErrorPrefix(kName,
                         CompressShape(data, condition, axis, kUnknownDim));
}

absl::StatusOr<TensorShape> InferCompressShape(const TensorShape& data,
                                               const NonZeroScan& condition,
                                               std::optional<int64_t> axis) {
  PLUCK_ASSIGN_OR_RETURN(
      const TensorShape* const shape,
      WithErrorPrefix(kName, CheckMask("condition", MaskOf(condition))));
  return WithErrorPrefix(kName,
                         CompressShape(data, *shape, axis, condition.count()));
}

absl::StatusOr<Tensor> Compress(const Context& context, const TensorView& data,
                                const TensorView& condition,
                                std::optional<int64_t> axis) {
  NewTensor output(context);
  return output.Take(CompressTo(context, data, condition, axis, output));
}

absl::Status CompressInto(const Context& context, const TensorView& data,
                          const TensorView& condition,
                          std::optional<int64_t> axis,
                          const MutableTensorView& out) {
  GivenTensor output(out);
  return CompressTo(context, data, condition, axis, output);
}

absl::Status CompressInto(const Context& context, const TensorView& data,
                          const NonZeroScan& condition,
                          std::optional<int64_t> axis,
                          const MutableTensorView& out) {
  GivenTensor output(out);
  return CompressTo(context, data, MaskOf(condition), axis, output);
}

absl::StatusOr<Tensor> Compress(const Context& context, const TensorView& data,
                                const NonZeroScan& condition,
                                std::optional<int64_t> axis) {
  NewTensor output(context);
  return output.Take(
      CompressTo(context, data, MaskOf(condition), axis, output));
}

}  // namespace pluck
