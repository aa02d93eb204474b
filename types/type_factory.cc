#include "pluck/types/type_factory.h"

#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/strings/str_cat.h"
#include "pluck/types/sparse_tensor.h"
#include "pluck/types/tensor.h"
#include "pluck/types/value.h"

namespace pluck::internal {
namespace {

using Kind = TypeFactory::Kind;

constexpr size_t kMaxTypes = 100000;

const char* Name(MLDataType type) { return DataType::ToString(type); }

MLDataType NewType(Kind kind, const TypeRecord& record) {
  switch (kind) {
    case Kind::kPrimitive:
      return new PrimitiveDataTypeBase(record);
    case Kind::kTensor:
      return new TensorTypeBase(record);
    case Kind::kSparseTensor:
      return new SparseTensorTypeBase(record);
    case Kind::kTensorSequence:
      return new SequenceTensorTypeBase(record);
    case Kind::kOptional:
      return new OptionalTypeBase(record);
    default:
      return new NonTensorTypeBase(record);
  }
}

}  // namespace

class TypeFactory::Registry {
 public:
  static Registry& Get() {
    static absl::NoDestructor<Registry> registry;
    return *registry;
  }

  Registry() {
    AddMapsFrom<int64_t>();
    AddMapsFrom<std::string>();
  }

  // The type called `name`, made from `record` if it is new.
  MLDataType Intern(std::string name, const TypeRecord& record) {
    const std::lock_guard lock(mutex_);
    return InternLocked(std::move(name), record);
  }

  absl::StatusOr<MLDataType> InternClass(absl::string_view name,
                                         const TypeRecord& record) {
    const std::lock_guard lock(mutex_);
    if (auto it = by_class_.find(record.value_class.id);
        it != by_class_.end()) {
      if (Name(it->second) == name) return it->second;
      return absl::InvalidArgumentError(
          absl::StrCat("the class for ", name, " is already registered as ",
                       Name(it->second)));
    }
    if (by_name_.find(name) != by_name_.end()) {
      return absl::InvalidArgumentError(
          absl::StrCat(name, " is already registered for another class"));
    }
    return by_class_[record.value_class.id] =
               InternLocked(std::string(name), record);
  }

  MLDataType Find(absl::string_view name) {
    const std::lock_guard lock(mutex_);
    const auto it = by_name_.find(name);
    return it == by_name_.end() ? nullptr : it->second;
  }

  MLDataType FindClass(const void* id) {
    const std::lock_guard lock(mutex_);
    const auto it = by_class_.find(id);
    return it == by_class_.end() ? nullptr : it->second;
  }

  size_t size() {
    const std::lock_guard lock(mutex_);
    return by_name_.size();
  }

 private:
  MLDataType InternLocked(std::string name, TypeRecord record) {
    const auto [it, is_new] = by_name_.try_emplace(std::move(name));
    if (is_new) {
      record.name = it->first.c_str();
      it->second = NewType(static_cast<Kind>(record.kind), record);
    }
    return it->second;
  }

  // The maps of ONNX-ML hold plain C++ values, as in onnxruntime.
  template <typename Key>
  void AddMapsFrom() {
    AddMap<Key, int64_t>();
    AddMap<Key, std::string>();
    AddMap<Key, float>();
    AddMap<Key, double>();
  }

  template <typename Key, typename T>
  void AddMap() {
    const MLDataType key = DataType::GetType<Key>();
    const MLDataType element = DataType::GetType<T>();
    const MLDataType tensor =
        InternLocked(absl::StrCat("tensor(", Name(element), ")"),
                     Record(Kind::kTensor, ValueClassOf<Tensor>(), element));
    const ValueClass map = ValueClassOf<std::map<Key, T>>();
    by_class_[map.id] =
        InternLocked(absl::StrCat("map(", Name(key), ",", Name(tensor), ")"),
                     Record(Kind::kNonTensor, map, tensor, key));
  }

  // Not absl::Mutex: ThreadSanitizer cannot see into a prebuilt one.
  std::mutex mutex_;
  std::map<std::string, MLDataType, std::less<>> by_name_;
  std::map<const void*, MLDataType> by_class_;
};

MLDataType TypeFactory::Wrap(Kind kind, MLDataType element) {
  const auto intern = [&](const char* before, const char* after,
                          const ValueClass& value_class) {
    return Registry::Get().Intern(absl::StrCat(before, Name(element), after),
                                  Record(kind, value_class, element));
  };
  switch (kind) {
    case Kind::kTensor:
      return intern("tensor(", ")", ValueClassOf<Tensor>());
    case Kind::kSparseTensor:
      return intern("sparse_tensor(", ")", ValueClassOf<SparseTensor>());
    case Kind::kTensorSequence:
      return intern("seq(tensor(", "))", ValueClassOf<TensorSequence>());
    default:
      return intern("optional(", ")", ValueClassOf<OptionalValue>());
  }
}

MLDataType TypeFactory::Bytes(int64_t size) {
  const ValueClass chars = {
      &class_id<char[]>, static_cast<size_t>(size),
      [](void* value) { delete[] static_cast<char*>(value); }};
  TypeRecord record = Record(Kind::kPrimitive, chars);
  record.bits = size * 8;
  return Registry::Get().Intern(absl::StrCat("bytes(", size, ")"), record);
}

MLDataType TypeFactory::Sequence(MLDataType non_tensor) {
  return Registry::Get().Intern(
      absl::StrCat("seq(", Name(non_tensor), ")"),
      Record(Kind::kNonTensor, ValueClassOf<std::vector<Value>>(), non_tensor));
}

MLDataType TypeFactory::Map(MLDataType key, MLDataType value) {
  ValueClass map = ValueClassOf<std::map<int64_t, Value>>();
  if (key == DataType::GetType<std::string>()) {
    map = ValueClassOf<std::map<std::string, Value>>();
  } else if (key == DataType::GetType<uint64_t>()) {
    map = ValueClassOf<std::map<uint64_t, Value>>();
  }
  return Registry::Get().Intern(
      absl::StrCat("map(", Name(key), ",", Name(value), ")"),
      Record(Kind::kNonTensor, map, value, key));
}

absl::StatusOr<MLDataType> TypeFactory::Opaque(const ValueClass& value_class,
                                               absl::string_view name) {
  return Registry::Get().InternClass(name,
                                     Record(Kind::kNonTensor, value_class));
}

MLDataType TypeFactory::Find(absl::string_view name) {
  return Registry::Get().Find(name);
}

MLDataType TypeFactory::FindClass(const void* id) {
  return Registry::Get().FindClass(id);
}

absl::Status TypeFactory::CheckRoom() {
  if (Registry::Get().size() < kMaxTypes) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      absl::StrCat("the limit of ", kMaxTypes, " types has been reached"));
}

}  // namespace pluck::internal
