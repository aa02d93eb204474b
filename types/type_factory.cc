#include "pluck/types/type_factory.h"

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "pluck/base/once.h"
#include "pluck/types/sparse_tensor.h"
#include "pluck/types/tensor.h"
#include "pluck/types/value.h"

namespace pluck::internal {
namespace {

using Kind = TypeFactory::Kind;

constexpr size_t kMaxTypes = 100000;

const char* Name(MLDataType type) { return DataType::ToString(type); }

std::shared_ptr<const DataType> NewType(Kind kind, const TypeRecord& record) {
  switch (kind) {
    case Kind::kPrimitive:
      return std::make_shared<PrimitiveDataTypeBase>(record);
    case Kind::kTensor:
      return std::make_shared<TensorTypeBase>(record);
    case Kind::kSparseTensor:
      return std::make_shared<SparseTensorTypeBase>(record);
    case Kind::kTensorSequence:
      return std::make_shared<SequenceTensorTypeBase>(record);
    case Kind::kOptional:
      return std::make_shared<OptionalTypeBase>(record);
    default:
      return std::make_shared<NonTensorTypeBase>(record);
  }
}

// Types are kept in lists that only grow, at the front. So they can be read and
// extended with no lock, which a forked child might find taken.
struct Entry {
  std::string name;
  std::shared_ptr<const DataType> type;
  const Entry* next = nullptr;
};
using List = std::atomic<const Entry*>;

// By the hash of their names. Opaque types are apart, as their names and their
// classes must be checked in one step.
constexpr size_t kBuckets = 4096;
List buckets[kBuckets] = {};
List opaque_types = nullptr;
std::atomic<size_t> type_count = 0;

// The tensor, sequence and sparse tensor of each built-in element, once known.
// Every Value asks for one.
std::atomic<MLDataType> containers[static_cast<int>(Kind::kOptional)]
                                  [kNumElementTypes + 1] = {};

List& ListFor(absl::string_view name) {
  if (absl::StartsWith(name, "opaque(")) return opaque_types;
  return buckets[std::hash<std::string_view>()({name.data(), name.size()}) %
                 kBuckets];
}

template <typename Matches>
MLDataType FindFrom(const Entry* entry, const Matches& matches) {
  while (entry != nullptr && !matches(entry->type.get())) entry = entry->next;
  return entry == nullptr ? nullptr : entry->type.get();
}

}  // namespace

class TypeFactory::Registry {
 public:
  // The type called `name`, made from `record` if it is new.
  static MLDataType Intern(const std::string& name, const TypeRecord& record) {
    return FindOrAdd(name, record,
                     [&](MLDataType type) { return Name(type) == name; });
  }

  // A type in the list for `name` that `matches`, or else a new one.
  template <typename Matches>
  static MLDataType FindOrAdd(absl::string_view name, TypeRecord record,
                              const Matches& matches) {
    List& list = ListFor(name);
    const Entry* first = list.load();
    std::unique_ptr<Entry> entry;
    do {
      if (const MLDataType known = FindFrom(first, matches)) return known;
      if (entry == nullptr) {
        entry = std::make_unique<Entry>();
        entry->name = std::string(name);
        record.name = entry->name.c_str();
        entry->type = NewType(static_cast<Kind>(record.kind), record);
      }
      entry->next = first;
    } while (!list.compare_exchange_weak(first, entry.get()));
    ++type_count;
    return entry.release()->type.get();
  }

  // The maps of ONNX-ML hold plain C++ values, as in onnxruntime. They must be
  // made before any other map.
  static const std::vector<MLDataType>& PlainMaps() {
    return Once([] {
      return std::vector<MLDataType>{PlainMap<int64_t, int64_t>(),
                                     PlainMap<int64_t, std::string>(),
                                     PlainMap<int64_t, float>(),
                                     PlainMap<int64_t, double>(),
                                     PlainMap<std::string, int64_t>(),
                                     PlainMap<std::string, std::string>(),
                                     PlainMap<std::string, float>(),
                                     PlainMap<std::string, double>()};
    });
  }

  static MLDataType InternMap(MLDataType key, MLDataType value,
                              const ValueClass& map) {
    return Intern(absl::StrCat("map(", Name(key), ",", Name(value), ")"),
                  Record(Kind::kNonTensor, map, value, key));
  }

  static MLDataType InternWrapper(Kind kind, MLDataType element) {
    const auto intern = [&](const char* before, const char* after,
                            const ValueClass& value_class) {
      return Intern(absl::StrCat(before, Name(element), after),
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

 private:
  template <typename Key, typename T>
  static MLDataType PlainMap() {
    return InternMap(DataType::GetType<Key>(), DataType::GetTensorType<T>(),
                     ValueClassOf<std::map<Key, T>>());
  }
};

MLDataType TypeFactory::Wrap(Kind kind, MLDataType element) {
  if (kind == Kind::kOptional || element->element_type() == ElementType::kBytes)
    return Registry::InternWrapper(kind, element);
  auto& known = containers[static_cast<int>(kind)]
                          [static_cast<int>(element->element_type())];
  if (known == nullptr) known = Registry::InternWrapper(kind, element);
  return known;
}

MLDataType TypeFactory::Bytes(int64_t size) {
  const ValueClass chars = {
      &class_id<char[]>, static_cast<size_t>(size),
      [](void* value) { delete[] static_cast<char*>(value); }};
  TypeRecord record = Record(Kind::kPrimitive, chars);
  record.bits = size * 8;
  return Registry::Intern(absl::StrCat("bytes(", size, ")"), record);
}

MLDataType TypeFactory::Sequence(MLDataType non_tensor) {
  return Registry::Intern(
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
  Registry::PlainMaps();
  return Registry::InternMap(key, value, map);
}

absl::StatusOr<MLDataType> TypeFactory::Opaque(const ValueClass& value_class,
                                               absl::string_view name) {
  MLDataType type = FindClass(value_class.id);
  if (type == nullptr) {
    type = Registry::FindOrAdd(
        name, Record(Kind::kNonTensor, value_class), [&](MLDataType known) {
          return known->class_id() == value_class.id || Name(known) == name;
        });
  }
  if (Name(type) != name) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the class for ", name, " is already registered as ", Name(type)));
  }
  if (type->class_id() != value_class.id) {
    return absl::InvalidArgumentError(
        absl::StrCat(name, " is already registered for another class"));
  }
  return type;
}

MLDataType TypeFactory::Find(absl::string_view name) {
  return FindFrom(ListFor(name),
                  [&](MLDataType type) { return Name(type) == name; });
}

MLDataType TypeFactory::FindClass(const void* id) {
  for (const MLDataType map : Registry::PlainMaps()) {
    if (map->class_id() == id) return map;
  }
  return FindFrom(opaque_types,
                  [&](MLDataType type) { return type->class_id() == id; });
}

absl::Status TypeFactory::CheckRoom() {
  if (type_count < kMaxTypes) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      absl::StrCat("the limit of ", kMaxTypes, " types has been reached"));
}

}  // namespace pluck::internal
