// A value of any type, and the containers that are made of values.
//
//   const Value value(*Gather(context, data, indices));
//   value.type() == DataType::GetTensorType<float>();  // If the data is float.

#ifndef PLUCK_TYPES_VALUE_H_
#define PLUCK_TYPES_VALUE_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pluck/types/data_type.h"
#include "pluck/types/sparse_tensor.h"
#include "pluck/types/tensor.h"

namespace pluck {

class OptionalValue;

// An immutable object with its DataType. Copies share the object.
class Value {
 public:
  // Holds nothing, and its type is null.
  Value() = default;

  explicit Value(Tensor tensor);
  explicit Value(SparseTensor tensor);
  explicit Value(TensorSequence sequence);
  explicit Value(OptionalValue optional);

  // A map, a sequence of non-tensors or an object of a registered class, which
  // must be the class that `type` has: docs/cpp.md lists them. The values
  // and keys in it must be of the types that `type` names.
  template <typename T>
  static absl::StatusOr<Value> Create(
      T object, MLDataType type = DataType::GetType<T>()) {
    absl::Status status = CheckClass(type, &internal::class_id<T>);
    if (status.ok()) status = CheckContents(type, object);
    if (!status.ok()) return status;
    return Value(type, std::make_shared<const T>(std::move(object)));
  }

  MLDataType type() const { return type_; }

  // The object, or null if it is not a T.
  template <typename T>
  const T* Get() const {
    if (type_ == nullptr || type_->class_id() != &internal::class_id<T>) {
      return nullptr;
    }
    return static_cast<const T*>(object_.get());
  }

 private:
  Value(MLDataType type, std::shared_ptr<const void> object)
      : type_(type), object_(std::move(object)) {}
  template <typename T>
  void Hold(DataType::GeneralType kind, T object);
  static absl::Status CheckClass(MLDataType type, const void* id);
  static absl::Status CheckContents(MLDataType type,
                                    const std::vector<Value>& values);
  static absl::Status CheckContents(MLDataType type,
                                    const std::map<int64_t, Value>& values);
  static absl::Status CheckContents(MLDataType type,
                                    const std::map<uint64_t, Value>& values);
  static absl::Status CheckContents(MLDataType type,
                                    const std::map<std::string, Value>& values);
  template <typename T>
  static absl::Status CheckContents(MLDataType /*type*/, const T& /*object*/) {
    return absl::OkStatus();
  }

  MLDataType type_ = nullptr;
  std::shared_ptr<const void> object_;
};

// Tensors of one element type and any shapes. Copies share the tensors.
class TensorSequence {
 public:
  // An empty sequence. `type` is a primitive type.
  static absl::StatusOr<TensorSequence> Create(MLDataType type);

  MLDataType type() const { return type_; }
  size_t size() const { return tensors_.size(); }

  // Null past the end.
  const Tensor* Get(size_t i) const {
    return i < size() ? tensors_[i].Get<Tensor>() : nullptr;
  }

  // `tensor` must hold a Tensor of the sequence's element type.
  absl::Status Append(Value tensor);

 private:
  explicit TensorSequence(MLDataType type) : type_(type) {}

  MLDataType type_;
  std::vector<Value> tensors_;
};

// A value or none. Either way it knows the type, which is neither primitive nor
// optional.
class OptionalValue {
 public:
  static absl::StatusOr<OptionalValue> None(MLDataType type);
  static absl::StatusOr<OptionalValue> Some(Value value);

  MLDataType type() const { return type_; }
  bool has_value() const { return value_.type() != nullptr; }
  // Holds nothing unless has_value().
  const Value& value() const { return value_; }

 private:
  explicit OptionalValue(MLDataType type) : type_(type) {}

  MLDataType type_;
  Value value_;
};

}  // namespace pluck

#endif  // PLUCK_TYPES_VALUE_H_
