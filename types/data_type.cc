#include "pluck/types/data_type.h"

#include <complex>
#include <limits>

#include "absl/base/attributes.h"
#include "absl/numeric/int128.h"
#include "absl/strings/str_cat.h"
#include "pluck/base/status.h"
#include "pluck/types/type_factory.h"

namespace pluck {

using internal::Invalid;
using internal::TypeFactory;

ABSL_CONST_INIT const PrimitiveDataTypeBase
    internal::kPrimitiveTypes[kNumElementTypes] = {
        TypeFactory::Primitive<float>("float"),
        TypeFactory::Primitive<uint8_t>("uint8"),
        TypeFactory::Primitive<int8_t>("int8"),
        TypeFactory::Primitive<uint16_t>("uint16"),
        TypeFactory::Primitive<int16_t>("int16"),
        TypeFactory::Primitive<int32_t>("int32"),
        TypeFactory::Primitive<int64_t>("int64"),
        TypeFactory::Primitive<std::string>("string"),
        TypeFactory::Primitive<bool>("bool"),
        TypeFactory::Primitive<Float16>("float16"),
        TypeFactory::Primitive<double>("double"),
        TypeFactory::Primitive<uint32_t>("uint32"),
        TypeFactory::Primitive<uint64_t>("uint64"),
        TypeFactory::Primitive<std::complex<float>>("complex64"),
        TypeFactory::Primitive<std::complex<double>>("complex128"),
        TypeFactory::Primitive<BFloat16>("bfloat16"),
        TypeFactory::Primitive<Float8E4M3FN>("float8e4m3fn"),
        TypeFactory::Primitive<Float8E4M3FNUZ>("float8e4m3fnuz"),
        TypeFactory::Primitive<Float8E5M2>("float8e5m2"),
        TypeFactory::Primitive<Float8E5M2FNUZ>("float8e5m2fnuz"),
        TypeFactory::Primitive<UInt4x2>("uint4", 4),
        TypeFactory::Primitive<Int4x2>("int4", 4),
        TypeFactory::Primitive<Float4E2M1x2>("float4e2m1", 4),
        TypeFactory::Primitive<Float8E8M0>("float8e8m0"),
        TypeFactory::Primitive<UInt2x4>("uint2", 2),
        TypeFactory::Primitive<Int2x4>("int2", 2),
};

namespace {

template <typename Derived>
const Derived* CastIf(bool is_kind, MLDataType type) {
  return is_kind ? static_cast<const Derived*>(type) : nullptr;
}

template <typename Derived>
absl::StatusOr<const Derived*> FromNumber(TypeFactory::Kind kind, int number) {
  PLUCK_ASSIGN_OR_RETURN(const MLDataType element,
                         DataType::PrimitiveTypeFromONNXEnum(number));
  return static_cast<const Derived*>(TypeFactory::Wrap(kind, element));
}

}  // namespace

const PrimitiveDataTypeBase* DataType::AsPrimitiveDataType() const {
  return CastIf<PrimitiveDataTypeBase>(IsPrimitiveDataType(), this);
}

const TensorTypeBase* DataType::AsTensorType() const {
  return CastIf<TensorTypeBase>(IsTensorType(), this);
}

const SparseTensorTypeBase* DataType::AsSparseTensorType() const {
  return CastIf<SparseTensorTypeBase>(IsSparseTensorType(), this);
}

const SequenceTensorTypeBase* DataType::AsSequenceTensorType() const {
  return CastIf<SequenceTensorTypeBase>(IsTensorSequenceType(), this);
}

const OptionalTypeBase* DataType::AsOptionalType() const {
  return CastIf<OptionalTypeBase>(IsOptionalType(), this);
}

const NonTensorTypeBase* DataType::AsNonTensorType() const {
  return CastIf<NonTensorTypeBase>(IsNonTensorType(), this);
}

absl::StatusOr<int64_t> DataType::ByteSize(int64_t count) const {
  if (!IsPrimitiveDataType()) {
    return Invalid(ToString(this), " is not the type of an element");
  }
  if (count < 0) return Invalid("the count ", count, " is negative");
  const absl::uint128 bytes = (absl::uint128(count) * BitWidth() + 7) >> 3;
  if (bytes > std::numeric_limits<int64_t>::max()) {
    return Invalid("the byte size of ", count, " elements of ", ToString(this),
                   " overflows int64");
  }
  return static_cast<int64_t>(bytes);
}

absl::StatusOr<MLDataType> DataType::GetBytesType(int64_t size) {
  constexpr int64_t kLargest = std::numeric_limits<int32_t>::max();
  if (size < 1 || size > kLargest) {
    return Invalid("an element of ", size, " bytes is outside [1, ", kLargest,
                   "]");
  }
  return TypeFactory::Bytes(size);
}

absl::StatusOr<MLDataType> DataType::PrimitiveTypeFromONNXEnum(int number) {
  if (number < 1 || number > internal::kNumElementTypes) {
    return Invalid("element type number ", number, " is outside [1, ",
                   internal::kNumElementTypes, "]",
                   number == 27 ? ": ONNX's float6e2m3 is not supported" : "",
                   number == 28 ? ": ONNX's float6e3m2 is not supported" : "");
  }
  return &internal::kPrimitiveTypes[number - 1];
}

absl::StatusOr<const TensorTypeBase*> DataType::TensorTypeFromONNXEnum(
    int number) {
  return FromNumber<TensorTypeBase>(GeneralType::kTensor, number);
}

absl::StatusOr<const SparseTensorTypeBase*>
DataType::SparseTensorTypeFromONNXEnum(int number) {
  return FromNumber<SparseTensorTypeBase>(GeneralType::kSparseTensor, number);
}

absl::StatusOr<const SequenceTensorTypeBase*>
DataType::SequenceTensorTypeFromONNXEnum(int number) {
  return FromNumber<SequenceTensorTypeBase>(GeneralType::kTensorSequence,
                                            number);
}

MLDataType DataType::Wrap(GeneralType kind, MLDataType element) {
  return TypeFactory::Wrap(kind, element);
}

MLDataType DataType::FindClass(const void* id) {
  return TypeFactory::FindClass(id);
}

}  // namespace pluck
