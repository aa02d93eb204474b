#include "pluck/interop/dlpack.h"

#include <utility>
#include <vector>

#include "pluck/base/status.h"
#include "pluck/shape/output_shape.h"

namespace pluck {
namespace {

using E = ElementType;
using internal::Invalid;

// With the bit width, the code tells the types apart.
constexpr std::pair<E, DLDataTypeCode> kCodes[] = {
    {E::kFloat, kDLFloat},
    {E::kInt64, kDLInt},
    {E::kBool, kDLBool},
    {E::kInt32, kDLInt},
    {E::kFloat16, kDLFloat},
    {E::kDouble, kDLFloat},
    {E::kBFloat16, kDLBfloat},
    {E::kInt16, kDLInt},
    {E::kInt8, kDLInt},
    {E::kInt4, kDLInt},
    {E::kInt2, kDLInt},
    {E::kUInt64, kDLUInt},
    {E::kUInt32, kDLUInt},
    {E::kUInt16, kDLUInt},
    {E::kUInt8, kDLUInt},
    {E::kUInt4, kDLUInt},
    {E::kUInt2, kDLUInt},
    {E::kComplex64, kDLComplex},
    {E::kComplex128, kDLComplex},
    {E::kFloat8E4M3FN, kDLFloat8_e4m3fn},
    {E::kFloat8E4M3FNUZ, kDLFloat8_e4m3fnuz},
    {E::kFloat8E5M2, kDLFloat8_e5m2},
    {E::kFloat8E5M2FNUZ, kDLFloat8_e5m2fnuz},
    {E::kFloat8E8M0, kDLFloat8_e8m0fnu},
    {E::kFloat4E2M1, kDLFloat4_e2m1fn},
};

bool IsRowMajor(const DLTensor& tensor, const TensorShape& shape) {
  if (tensor.strides == nullptr || shape.Size() <= 0) return true;
  int64_t dense = 1;
  for (size_t i = shape.NumDimensions(); i-- > 0; dense *= shape[i]) {
    if (shape[i] != 1 && tensor.strides[i] != dense) return false;
  }
  return true;
}

struct Exported {
  Tensor tensor;
  std::vector<int64_t> dims;
  std::vector<int64_t> strides;
  DLManagedTensorVersioned managed;
};

}  // namespace

absl::StatusOr<MLDataType> TypeFromDLPack(DLDataType type) {
  for (const auto& [element, code] : kCodes) {
    if (type.code != code || type.lanes != 1) continue;
    const MLDataType known =
        *DataType::PrimitiveTypeFromONNXEnum(static_cast<int>(element));
    if (known->BitWidth() == type.bits) return known;
  }
  if (type.code == kDLFloat6_e2m3fn || type.code == kDLFloat6_e3m2fn) {
    return Invalid("DLPack type code ", int{type.code}, " is ",
                   type.code == kDLFloat6_e2m3fn ? "float6e2m3" : "float6e3m2",
                   ", and 6-bit types are not supported");
  }
  return Invalid("DLPack type code ", int{type.code}, " with ", int{type.bits},
                 " bits and ", type.lanes, " lanes is not supported");
}

absl::StatusOr<DLDataType> TypeToDLPack(MLDataType type) {
  for (const auto& [element, code] : kCodes) {
    if (type != nullptr && type->element_type() == element) {
      return DLDataType{static_cast<uint8_t>(code),
                        static_cast<uint8_t>(type->BitWidth()), 1};
    }
  }
  return Invalid("DLPack has no type for ", DataType::ToString(type));
}

absl::StatusOr<TensorView> ViewFromDLPack(const DLTensor& tensor) {
  const int device = tensor.device.device_type;
  if (device != kDLCPU && device != kDLCUDAHost && device != kDLROCMHost) {
    return Invalid("the tensor is on DLPack device type ", device,
                   ", not the CPU");
  }
  PLUCK_ASSIGN_OR_RETURN(const MLDataType type, TypeFromDLPack(tensor.dtype));
  if (tensor.ndim < 0) return Invalid("rank ", tensor.ndim, " is negative");
  PLUCK_RETURN_IF_ERROR(internal::CheckRank(tensor.ndim));
  if (tensor.ndim > 0 && tensor.shape == nullptr)
    return Invalid("the shape is null, but the rank is ", tensor.ndim);
  const TensorShape shape(tensor.shape, tensor.ndim);
  int64_t strides[kMaxRank];
  const size_t strided = IsRowMajor(tensor, shape) ? 0 : shape.NumDimensions();
  for (size_t i = 0; i < strided; ++i) {
    if (__builtin_mul_overflow(shape[i] == 1 ? 0 : tensor.strides[i],
                               type->Size(), &strides[i])) {
      return Invalid("stride ", tensor.strides[i],
                     " overflows when counted in bytes");
    }
  }
  const char* data = static_cast<const char*>(tensor.data);
  TensorView view(type, data == nullptr ? data : data + tensor.byte_offset,
                  shape, {strides, strided});
  PLUCK_RETURN_IF_ERROR(view.Validate());
  return view;
}

absl::StatusOr<MutableTensorView> MutableViewFromDLPack(
    const DLTensor& tensor) {
  PLUCK_ASSIGN_OR_RETURN(const TensorView view, ViewFromDLPack(tensor));
  return MutableTensorView(view.type(), const_cast<void*>(view.data()),
                           view.shape(), view.byte_strides());
}

absl::StatusOr<DLManagedTensorVersioned*> TensorToDLPack(Tensor tensor) {
  PLUCK_ASSIGN_OR_RETURN(const DLDataType type, TypeToDLPack(tensor.type()));
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): set below.
  auto* const held = new Exported{std::move(tensor), {}, {}, {}};
  const TensorShape& shape = held->tensor.shape();
  for (size_t i = 0; i < shape.NumDimensions(); ++i) {
    held->dims.push_back(shape[i]);
    held->strides.push_back(
        held->tensor.size() == 0 ? 1 : shape.SizeFromDimension(i + 1));
  }
  held->managed = {{DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION},
                   held,
                   [](DLManagedTensorVersioned* self) {
                     delete static_cast<Exported*>(self->manager_ctx);
                   },
                   0,
                   {held->tensor.data(),
                    {kDLCPU, 0},
                    static_cast<int32_t>(held->dims.size()),
                    type,
                    held->dims.data(),
                    held->strides.data(),
                    0}};
  return &held->managed;
}

}  // namespace pluck
