#include "pluck/types/value.h"

#include "pluck/base/status.h"
#include "pluck/types/type_factory.h"

namespace pluck {

using internal::Invalid;
using Kind = DataType::GeneralType;

namespace {

// A container that was registered as an opaque class may hold anything.
absl::Status CheckMember(MLDataType container, const Value& member) {
  const MLDataType wanted = container->GetElementType();
  if (wanted == nullptr || member.type() == wanted) return absl::OkStatus();
  return Invalid("Value: ", DataType::ToString(container), " cannot hold ",
                 DataType::ToString(member.type()));
}

// Narrow keys are held as int64_t.
bool FitsKeyType(MLDataType type, int64_t key) {
  if (type == nullptr || type->BitWidth() == 64) return true;
  const ElementType element = type->element_type();
  const bool is_signed = element == ElementType::kInt8 ||
                         element == ElementType::kInt16 ||
                         element == ElementType::kInt32;
  const int64_t count = int64_t{1} << type->BitWidth();
  return is_signed ? -count / 2 <= key && key < count / 2
                   : 0 <= key && key < count;
}

template <typename Key>
absl::Status CheckMap(MLDataType type, const std::map<Key, Value>& values) {
  for (const auto& [key, value] : values) {
    PLUCK_RETURN_IF_ERROR(CheckMember(type, value));
    if constexpr (std::is_same_v<Key, int64_t>) {
      if (!FitsKeyType(type->AsNonTensorType()->GetKeyType(), key))
        return Invalid("Value: ", DataType::ToString(type),
                       " cannot have the key ", key);
    }
  }
  return absl::OkStatus();
}

}  // namespace

template <typename T>
void Value::Hold(Kind kind, T object) {
  type_ = internal::TypeFactory::Wrap(kind, object.type());
  object_ = std::make_shared<const T>(std::move(object));
}

Value::Value(Tensor tensor) { Hold(Kind::kTensor, std::move(tensor)); }

Value::Value(SparseTensor tensor) {
  Hold(Kind::kSparseTensor, std::move(tensor));
}

Value::Value(TensorSequence sequence) {
  Hold(Kind::kTensorSequence, std::move(sequence));
}

Value::Value(OptionalValue optional) {
  Hold(Kind::kOptional, std::move(optional));
}

absl::Status Value::CheckClass(MLDataType type, const void* id) {
  if (type == nullptr) {
    return Invalid("Value: the class has no type; register it first");
  }
  if (!type->IsNonTensorType() || type->class_id() != id) {
    return Invalid("Value: ", DataType::ToString(type),
                   " is not a non-tensor type of the object's class");
  }
  return absl::OkStatus();
}

absl::Status Value::CheckContents(MLDataType type,
                                  const std::vector<Value>& values) {
  for (const Value& value : values)
    PLUCK_RETURN_IF_ERROR(CheckMember(type, value));
  return absl::OkStatus();
}

absl::Status Value::CheckContents(MLDataType type,
                                  const std::map<int64_t, Value>& values) {
  return CheckMap(type, values);
}

absl::Status Value::CheckContents(MLDataType type,
                                  const std::map<uint64_t, Value>& values) {
  return CheckMap(type, values);
}

absl::Status Value::CheckContents(MLDataType type,
                                  const std::map<std::string, Value>& values) {
  return CheckMap(type, values);
}

absl::StatusOr<TensorSequence> TensorSequence::Create(MLDataType type) {
  if (type == nullptr || !type->IsPrimitiveDataType()) {
    return Invalid("TensorSequence: ", DataType::ToString(type),
                   " is not the type of an element");
  }
  return TensorSequence(type);
}

absl::Status TensorSequence::Append(Value tensor) {
  const auto* held = tensor.Get<Tensor>();
  if (held == nullptr || held->type() != type_) {
    return Invalid("TensorSequence: cannot append ",
                   DataType::ToString(tensor.type()), " to tensors of ",
                   DataType::ToString(type_));
  }
  tensors_.push_back(std::move(tensor));
  return absl::OkStatus();
}

absl::StatusOr<OptionalValue> OptionalValue::None(MLDataType type) {
  if (type == nullptr || type->IsPrimitiveDataType() ||
      type->IsOptionalType()) {
    return Invalid("OptionalValue: cannot hold ", DataType::ToString(type));
  }
  return OptionalValue(type);
}

absl::StatusOr<OptionalValue> OptionalValue::Some(Value value) {
  PLUCK_ASSIGN_OR_RETURN(OptionalValue optional, None(value.type()));
  optional.value_ = std::move(value);
  return optional;
}

}  // namespace pluck
