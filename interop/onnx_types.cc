#include "pluck/interop/onnx_types.h"

#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "pluck/base/status.h"

namespace pluck {
namespace {

using internal::Invalid;
using Kind = DataType::GeneralType;

constexpr int kMaxDepth = 16;

int Number(MLDataType element) {
  return static_cast<int>(element->element_type());
}

absl::Status Describe(MLDataType type, onnx::TypeProto& proto) {
  const MLDataType inner = type == nullptr ? nullptr : type->GetElementType();
  if (type == nullptr || type->IsPrimitiveDataType() ||
      (inner != nullptr && inner->IsPrimitiveDataType() &&
       Number(inner) == 0)) {
    return Invalid("ONNX has no TypeProto for ", DataType::ToString(type));
  }
  switch (type->GetGeneralType()) {
    case Kind::kTensor:
      proto.mutable_tensor_type()->set_elem_type(Number(inner));
      return absl::OkStatus();
    case Kind::kSparseTensor:
      proto.mutable_sparse_tensor_type()->set_elem_type(Number(inner));
      return absl::OkStatus();
    case Kind::kTensorSequence:
      proto.mutable_sequence_type()
          ->mutable_elem_type()
          ->mutable_tensor_type()
          ->set_elem_type(Number(inner));
      return absl::OkStatus();
    case Kind::kOptional:
      return Describe(inner,
                      *proto.mutable_optional_type()->mutable_elem_type());
    default:
      break;
  }
  if (const MLDataType key = type->AsNonTensorType()->GetKeyType()) {
    proto.mutable_map_type()->set_key_type(Number(key));
    return Describe(inner, *proto.mutable_map_type()->mutable_value_type());
  }
  if (inner != nullptr)
    return Describe(inner, *proto.mutable_sequence_type()->mutable_elem_type());
  // The name comes last, after the domain if there is one.
  const std::vector<std::string> parts = absl::StrSplit(
      absl::StripSuffix(absl::StripPrefix(DataType::ToString(type), "opaque("),
                        ")"),
      ',');
  proto.mutable_opaque_type()->set_domain(parts.size() == 2 ? parts.front()
                                                            : "");
  proto.mutable_opaque_type()->set_name(parts.back());
  return absl::OkStatus();
}

absl::StatusOr<std::string> ElementName(int number) {
  PLUCK_ASSIGN_OR_RETURN(const MLDataType type,
                         DataType::PrimitiveTypeFromONNXEnum(number));
  return DataType::ToString(type);
}

absl::StatusOr<std::string> NameOf(const onnx::TypeProto& proto, int depth) {
  if (depth > kMaxDepth)
    return Invalid("types nest deeper than the limit of ", kMaxDepth);
  const auto wrap = [](const std::string& before,
                       const absl::StatusOr<std::string>& inner) {
    return inner.ok() ? absl::StrCat(before, *inner, ")") : inner;
  };
  switch (proto.value_case()) {
    case onnx::TypeProto::kTensorType:
      return wrap("tensor(", ElementName(proto.tensor_type().elem_type()));
    case onnx::TypeProto::kSparseTensorType:
      return wrap("sparse_tensor(",
                  ElementName(proto.sparse_tensor_type().elem_type()));
    case onnx::TypeProto::kSequenceType:
      return wrap("seq(", NameOf(proto.sequence_type().elem_type(), depth + 1));
    case onnx::TypeProto::kOptionalType:
      return wrap("optional(",
                  NameOf(proto.optional_type().elem_type(), depth + 1));
    case onnx::TypeProto::kMapType: {
      PLUCK_ASSIGN_OR_RETURN(const std::string key,
                             ElementName(proto.map_type().key_type()));
      return wrap("map(" + key + ",",
                  NameOf(proto.map_type().value_type(), depth + 1));
    }
    case onnx::TypeProto::kOpaqueType: {
      const std::string& domain = proto.opaque_type().domain();
      return absl::StrCat("opaque(", domain, domain.empty() ? "" : ",",
                          proto.opaque_type().name(), ")");
    }
    default:
      return Invalid("the TypeProto, or one inside it, has no type set");
  }
}

}  // namespace

absl::StatusOr<onnx::TypeProto> GetTypeProto(MLDataType type) {
  onnx::TypeProto proto;
  PLUCK_RETURN_IF_ERROR(Describe(type, proto));
  return proto;
}

absl::StatusOr<MLDataType> TypeFromProto(const onnx::TypeProto& proto) {
  PLUCK_ASSIGN_OR_RETURN(const std::string name, NameOf(proto, 1));
  return DataType::GetDataType(name);
}

bool IsCompatible(MLDataType type, const onnx::TypeProto& proto) {
  const absl::StatusOr<std::string> name = NameOf(proto, 1);
  return name.ok() && *name == DataType::ToString(type);
}

}  // namespace pluck
