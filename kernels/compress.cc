#include "pluck/kernels/compress.h"

#include "pluck/kernels/hits.h"
#include "pluck/kernels/plan/checks.h"
#include "pluck/kernels/plan/keep_rows.h"
#include "pluck/shape/output_shape.h"

namespace pluck {
namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

constexpr absl::string_view kName = "Compress";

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
  if (bitmap.size() > size && bitmap.LastHit() >= size) {
    return absl::OutOfRangeError(absl::StrCat(
        "the condition is true at position ", bitmap.LastHit(),
        ", but there are only ", size,
        axis ? absl::StrCat(" slices (axis ", *axis, " of ") : " elements (in ",
        data.shape(), ")"));
  }
  return shape;
}

absl::Status Run(const Context& context, const TensorView& data,
                 const Bitmap& bitmap, std::optional<int64_t> axis,
                 const MutableTensorView& out) {
  const size_t begin = axis ? *ResolveAxis(data.shape(), *axis) : 0;
  const size_t end = axis ? begin + 1 : data.shape().NumDimensions();
  return KeepRows(context, data, begin, end, bitmap, out);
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
  Bitmap bitmap(context);
  PLUCK_RETURN_IF_ERROR(
      WithErrorPrefix(kName, bitmap.Scan("condition", condition)));
  const auto run = [&](const auto& out) {
    return Run(context, data, bitmap, axis, out);
  };
  return WithErrorPrefix(
      kName, AllocateAndRun(context, data.type(),
                            Check(data, condition.shape(), bitmap, axis), run));
}

absl::Status CompressInto(const Context& context, const TensorView& data,
                          const TensorView& condition,
                          std::optional<int64_t> axis,
                          const MutableTensorView& out) {
  Bitmap bitmap(context);
  PLUCK_RETURN_IF_ERROR(
      WithErrorPrefix(kName, bitmap.Scan("condition", condition)));
  const auto run = [&](const auto& to) {
    return Run(context, data, bitmap, axis, to);
  };
  return WithErrorPrefix(
      kName, CheckAndRun(out, data.type(),
                         Check(data, condition.shape(), bitmap, axis),
                         {&data, &condition}, run));
}

absl::Status CompressInto(const Context& context, const TensorView& data,
                          const NonZeroScan& condition,
                          std::optional<int64_t> axis,
                          const MutableTensorView& out) {
  PLUCK_ASSIGN_OR_RETURN(const ScanState* scan,
                         WithErrorPrefix(kName, ScanState::Of(condition)));
  const auto run = [&](const auto& to) {
    return Run(context, data, scan->bitmap, axis, to);
  };
  return WithErrorPrefix(
      kName,
      CheckAndRun(out, data.type(),
                  Check(data, scan->shape, scan->bitmap, axis), {&data}, run));
}

}  // namespace pluck
