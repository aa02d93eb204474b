#include "pluck/kernels/internal/layout/checks.h"

#include "pluck/kernels/internal/layout/conversion.h"

namespace pluck::internal {

absl::Status CheckIntegers(const char* name, const TensorView& view) {
  PLUCK_RETURN_IF_ERROR(CheckInput(name, view));
  switch (view.type()->element_type()) {
    case ElementType::kInt8:
    case ElementType::kInt16:
    case ElementType::kInt32:
    case ElementType::kInt64:
    case ElementType::kUInt8:
    case ElementType::kUInt16:
    case ElementType::kUInt32:
    case ElementType::kUInt64:
      return absl::OkStatus();
    default:
      return Invalid(name, " must be integers of 8 to 64 bits, not ",
                     DataType::ToString(view.type()));
  }
}

absl::Status CheckDataAndIndices(const TensorView& data,
                                 const TensorView& indices) {
  PLUCK_RETURN_IF_ERROR(CheckInput("data", data));
  return CheckIntegers("indices", indices);
}

absl::Status CheckLikeData(const char* name, const TensorView& view,
                           const TensorView& data, bool converts) {
  PLUCK_RETURN_IF_ERROR(CheckInput(name, view));
  const bool could_convert = Converts(view.type(), data.type());
  if (view.type() == data.type() || (converts && could_convert))
    return absl::OkStatus();
  return Invalid("the ", name, " must be ", DataType::ToString(data.type()),
                 " as the data is, not ", DataType::ToString(view.type()),
                 could_convert ? ": only an assignment converts" : "");
}

absl::StatusOr<MLDataType> IndexTypeFor(ElementType type, int64_t count) {
  if (type == ElementType::kInt64) return DataType::GetType<int64_t>();
  if (type != ElementType::kInt32) {
    return Invalid("the indices must be int64 or int32, not element type ",
                   static_cast<int>(type));
  }
  if (count - 1 <= INT32_MAX) return DataType::GetType<int32_t>();
  return Invalid("indices up to ", count - 1, " do not fit int32");
}

absl::Status CheckOutput(const MutableTensorView& out, MLDataType type,
                         const TensorShape& shape) {
  PLUCK_RETURN_IF_ERROR(CheckInput("the output", out));
  if (out.type() != type || out.shape() != shape) {
    return Invalid("the output must be ", DataType::ToString(type), " ", shape,
                   ", not ", DataType::ToString(out.type()), " ", out.shape());
  }
  return absl::OkStatus();
}

}  // namespace pluck::internal
