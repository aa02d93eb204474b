#include "pluck/kernels/compress.h"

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

constexpr char kName[] = "Compress";

// Finds the errors that need no scan.
absl::Status CheckEarly(const TensorView& data, const TensorView& condition,
                        std::optional<int64_t> axis, const Output& output) {
  PLUCK_RETURN_IF_ERROR(CheckInput("data", data));
  PLUCK_RETURN_IF_ERROR(
      CompressShape(data.shape(), condition.shape(), axis, kUnknownDim)
          .status());
  return output.CheckEarly(data.type());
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

// `condition` is the shape of what the bitmap was made from.
absl::Status Run(Call& call, const TensorView& data,
                 const TensorShape& condition, const Bitmap& bitmap,
                 std::optional<int64_t> axis, Output& output) {
  PLUCK_ASSIGN_OR_RETURN(const TensorShape shape,
                         Check(data, condition, bitmap, axis));
  PLUCK_ASSIGN_OR_RETURN(void* const out, output.Provide(data.type(), shape));
  const size_t begin = axis ? *ResolveAxis(data.shape(), *axis) : 0;
  const size_t end = axis ? begin + 1 : data.shape().NumDimensions();
  return CopyByBitmap(call, data, begin, end, bitmap, out);
}

}  // namespace

absl::Status internal::CompressTo(const Context& context,
                                  const TensorView& data,
                                  const TensorView& condition,
                                  const Comparison* comparison,
                                  std::optional<int64_t> axis, Output& output) {
  const bool compares = comparison != nullptr;
  Call call(context, compares ? "CompressWhere" : kName, &data,
            compares ? nullptr : &condition, axis);
  if (IsLongScan(condition)) {
    const absl::Status checked = CheckEarly(data, condition, axis, output);
    if (!checked.ok()) return call.Finish(checked);
  }
  BitmapStorage storage;
  const absl::Status scanned = ScanHits(call, compares ? "x" : "condition",
                                        condition, comparison, storage);
  if (!scanned.ok()) return call.Finish(scanned);
  return call.Finish(
      Run(call, data, condition.shape(), storage.bitmap(), axis, output));
}

absl::Status internal::CompressTo(const Context& context,
                                  const TensorView& data,
                                  const NonZeroScan& condition,
                                  std::optional<int64_t> axis, Output& output) {
  Call call(context, kName, &data, nullptr, axis);
  const absl::StatusOr<const ScanState*> scan = ScanState::Of(condition);
  if (!scan.ok()) return call.Finish(scan.status());
  return call.Finish(
      Run(call, data, (*scan)->shape, (*scan)->UseIn(call), axis, output));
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
  PLUCK_ASSIGN_OR_RETURN(const ScanState* scan,
                         WithErrorPrefix(kName, ScanState::Of(condition)));
  return WithErrorPrefix(
      kName, CompressShape(data, scan->shape, axis, condition.count()));
}

absl::StatusOr<Tensor> Compress(const Context& context, const TensorView& data,
                                const TensorView& condition,
                                std::optional<int64_t> axis) {
  NewTensor output(context);
  return output.Take(
      CompressTo(context, data, condition, nullptr, axis, output));
}

absl::Status CompressInto(const Context& context, const TensorView& data,
                          const TensorView& condition,
                          std::optional<int64_t> axis,
                          const MutableTensorView& out) {
  GivenTensor output(out, {&data, &condition});
  return CompressTo(context, data, condition, nullptr, axis, output);
}

absl::Status CompressInto(const Context& context, const TensorView& data,
                          const NonZeroScan& condition,
                          std::optional<int64_t> axis,
                          const MutableTensorView& out) {
  GivenTensor output(out, {&data});
  return CompressTo(context, data, condition, axis, output);
}

absl::StatusOr<Tensor> Compress(const Context& context, const TensorView& data,
                                const NonZeroScan& condition,
                                std::optional<int64_t> axis) {
  NewTensor output(context);
  return output.Take(CompressTo(context, data, condition, axis, output));
}

}  // namespace pluck
