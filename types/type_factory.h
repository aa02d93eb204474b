// Makes and interns DataType objects. No call takes a lock. Internal.

#ifndef PLUCK_TYPES_TYPE_FACTORY_H_
#define PLUCK_TYPES_TYPE_FACTORY_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "pluck/types/data_type.h"

namespace pluck::internal {

struct TypeFactory {
  using Kind = DataType::GeneralType;

  static constexpr TypeRecord Record(Kind kind, const ValueClass& value_class,
                                     MLDataType element = nullptr,
                                     MLDataType key = nullptr) {
    TypeRecord record;
    record.kind = static_cast<int>(kind);
    record.value_class = value_class;
    record.element = element;
    record.key = key;
    return record;
  }

  template <typename T>
  static constexpr PrimitiveDataTypeBase Primitive(const char* name,
                                                   int bits = sizeof(T) * 8) {
    TypeRecord record = Record(Kind::kPrimitive, ValueClassOf<T>());
    record.name = name;
    record.number = kElementTypeOf<T>;
    record.bits = bits;
    return PrimitiveDataTypeBase(record);
  }

  // These trust their arguments. `element` is primitive, but for an optional.
  static MLDataType Wrap(Kind kind, MLDataType element);
  static MLDataType Bytes(int64_t size);
  static MLDataType Sequence(MLDataType non_tensor);
  static MLDataType Map(MLDataType key, MLDataType value);

  static absl::StatusOr<MLDataType> Opaque(const ValueClass& value_class,
                                           absl::string_view name);

  // Null for a type that has not been made.
  static MLDataType Find(absl::string_view name);
  static MLDataType FindClass(const void* id);

  // Whether strings may still add types.
  static absl::Status CheckRoom();

 private:
  class Registry;
};

}  // namespace pluck::internal

#endif  // PLUCK_TYPES_TYPE_FACTORY_H_
