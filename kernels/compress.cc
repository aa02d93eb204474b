#include "pluck/kernels/compress.h"

#include "pluck/kernels/call.h"
#include "pluck/kernels/layout/checks.h"
#include "pluck/kernels/scan_state.h"
#include "pluck/kernels/steps.h"
#include "pluck/shape/output_shape.h"

namespace pluck {
namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

constexpr char kName[] = "Compress";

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

absl::Status Run(Call& call, const TensorView& data, const Bitmap& bitmap,
                 std::optional<int64_t> axis, const MutableTensorView& out) {
  const size_t begin = axis ? *ResolveAxis(data.shape(), *axis) : 0;
  const size_t end = axis ? begin + 1 : data.shape().NumDimensions();
  return CopyByBitmap(call, data, begin, end, bitmap, out);
}

absl::StatusOr<Tensor> ScanAndAllocate(Call& call, const TensorView& data,
                                       const TensorView& condition,
                                       std::optional<int64_t> axis) {
  BitmapStorage storage;
  PLUCK_RETURN_IF_ERROR(
      ScanHits(call, "condition", condition, nullptr, storage));
  const Bitmap& bitmap = storage.bitmap();
  return AllocateAndRun(
      call.context, data.type(), Check(data, condition.shape(), bitmap, axis),
      [&](const auto& out) { return Run(call, data, bitmap, axis, out); });
}

absl::Status CheckAndRunInto(Call& call, const TensorView& data,
                             const TensorShape& condition, const Bitmap& bitmap,
                             std::optional<int64_t> axis,
                             const MutableTensorView& out) {
  return CheckAndRun(out, data.type(), Check(data, condition, bitmap, axis),
                     {&data, call.selector}, [&](const auto& to) {
                       return Run(call, data, bitmap, axis, to);
                     });
}

}  // namespace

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
  Call call(context, kName, &data, &condition, axis);
  return call.Finish(ScanAndAllocate(call, data, condition, axis));
}

absl::Status CompressInto(const Context& context, const TensorView& data,
                          const TensorView& condition,
                          std::optional<int64_t> axis,
                          const MutableTensorView& out) {
  Call call(context, kName, &data, &condition, axis);
  BitmapStorage storage;
  const absl::Status scanned =
      ScanHits(call, "condition", condition, nullptr, storage);
  if (!scanned.ok()) return call.Finish(scanned);
  return call.Finish(CheckAndRunInto(call, data, condition.shape(),
                                     storage.bitmap(), axis, out));
}

absl::Status CompressInto(const Context& context, const TensorView& data,
                          const NonZeroScan& condition,
                          std::optional<int64_t> axis,
                          const MutableTensorView& out) {
  Call call(context, kName, &data, nullptr, axis);
  const absl::StatusOr<const ScanState*> scan = ScanState::Of(condition);
  if (!scan.ok()) return call.Finish(scan.status());
  return call.Finish(CheckAndRunInto(call, data, (*scan)->shape,
                                     (*scan)->UseIn(call), axis, out));
}

}  // namespace pluck
