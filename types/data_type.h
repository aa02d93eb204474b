// Run-time types, with onnxruntime's names for every call. There is one
// immutable object for each type, so types compare by pointer. Every call is
// safe from any thread, during static initialisation and in a forked child.
//
//   const MLDataType type = DataType::GetType<float>();
//   type->Size();              // 4
//   DataType::ToString(type);  // "float"

#ifndef PLUCK_TYPES_DATA_TYPE_H_
#define PLUCK_TYPES_DATA_TYPE_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "pluck/types/element_type.h"

namespace pluck {

class DataType;
class NonTensorTypeBase;
class OptionalTypeBase;
class PrimitiveDataTypeBase;
class SequenceTensorTypeBase;
class SparseTensorTypeBase;
class Tensor;
class TensorSequence;
class TensorTypeBase;

using MLDataType = const DataType*;
using DataTypeImpl = DataType;
using DeleteFunc = void (*)(void*);

namespace internal {

// What a DataType knows of the C++ class of its values.
struct ValueClass {
  const void* id;
  size_t size;
  DeleteFunc destroy;
};

// Its address stands for T. Not const, so that no linker folds two of them.
template <typename T>
inline char class_id = 0;

template <typename T>
constexpr ValueClass ValueClassOf() {
  return {&class_id<T>, sizeof(T),
          [](void* value) { delete static_cast<T*>(value); }};
}

// The only maker of types.
struct TypeFactory;

// What only it can fill in.
class TypeRecord {
  friend class ::pluck::DataType;
  friend struct TypeFactory;
  constexpr TypeRecord() {}  // NOLINT: `= default` would make an aggregate.

  int kind = 0;
  const char* name = "";
  ValueClass value_class = {};
  MLDataType element = nullptr;
  MLDataType key = nullptr;
  ElementType number = ElementType::kBytes;
  int64_t bits = 0;
};

}  // namespace internal

class DataType {
 public:
  enum class GeneralType {
    kInvalid = 0,
    kNonTensor = 1,  // Maps, sequences of non-tensors, and users' own types.
    kTensor = 2,
    kTensorSequence = 3,
    kSparseTensor = 4,
    kOptional = 5,
    kPrimitive = 6,  // The type of a tensor's elements.
  };

  DataType(const DataType&) = delete;
  DataType& operator=(const DataType&) = delete;

  GeneralType GetGeneralType() const {
    return static_cast<GeneralType>(record_.kind);
  }
  bool IsPrimitiveDataType() const { return Is(GeneralType::kPrimitive); }
  bool IsTensorType() const { return Is(GeneralType::kTensor); }
  bool IsSparseTensorType() const { return Is(GeneralType::kSparseTensor); }
  bool IsTensorSequenceType() const { return Is(GeneralType::kTensorSequence); }
  bool IsOptionalType() const { return Is(GeneralType::kOptional); }
  bool IsNonTensorType() const { return Is(GeneralType::kNonTensor); }

  // Each is null for a type of another kind.
  const PrimitiveDataTypeBase* AsPrimitiveDataType() const;
  const TensorTypeBase* AsTensorType() const;
  const SparseTensorTypeBase* AsSparseTensorType() const;
  const SequenceTensorTypeBase* AsSequenceTensorType() const;
  const OptionalTypeBase* AsOptionalType() const;
  const NonTensorTypeBase* AsNonTensorType() const;

  // sizeof the C++ value: of `float` for float, of Tensor for tensor(float).
  size_t Size() const { return record_.value_class.size; }

  // Deletes a value of this type that `new` made (`new char[n]` for bytes(n)).
  DeleteFunc GetDeleteFunc() const { return record_.value_class.destroy; }

  // The primitive type in a tensor, sparse tensor or tensor sequence; the type
  // in an optional, a map or another sequence. Otherwise null.
  MLDataType GetElementType() const { return record_.element; }

  // Of a primitive type: which one, and the bits that an element takes.
  // Otherwise kBytes and 0.
  ElementType element_type() const { return record_.number; }
  int64_t BitWidth() const { return record_.bits; }

  // The bytes that `count` elements of a primitive type take, packed types
  // rounded up.
  absl::StatusOr<int64_t> ByteSize(int64_t count) const;

  // The type of an element; of a std::map from int64_t or std::string to one of
  // those, float or double; or of a registered class. Otherwise null.
  template <typename T>
  static MLDataType GetType();

  // T is the type of an element.
  template <typename T>
  static MLDataType GetTensorType() {
    return Wrapped<GeneralType::kTensor, T>();
  }
  template <typename T>
  static MLDataType GetSparseTensorType() {
    return Wrapped<GeneralType::kSparseTensor, T>();
  }
  template <typename T>
  static MLDataType GetSequenceTensorType() {
    return Wrapped<GeneralType::kTensorSequence, T>();
  }
  // Container is Tensor or TensorSequence.
  template <typename Container, typename T>
  static MLDataType GetOptionalType() {
    constexpr bool kTensor = std::is_same_v<Container, Tensor>;
    static_assert(kTensor || std::is_same_v<Container, TensorSequence>);
    return Wrap(GeneralType::kOptional,
                kTensor ? GetTensorType<T>() : GetSequenceTensorType<T>());
  }

  // "bytes(size)": an element of 1 to 2^31 - 1 bytes that pluck does not know.
  // It can be gathered and compressed, but not tested.
  static absl::StatusOr<MLDataType> GetBytesType(int64_t size);

  // By ONNX's number for the element, from 1 to 26. pluck lacks the 6-bit
  // floats that follow them.
  static absl::StatusOr<MLDataType> PrimitiveTypeFromONNXEnum(int number);
  static absl::StatusOr<const TensorTypeBase*> TensorTypeFromONNXEnum(
      int number);
  static absl::StatusOr<const SparseTensorTypeBase*>
  SparseTensorTypeFromONNXEnum(int number);
  static absl::StatusOr<const SequenceTensorTypeBase*>
  SequenceTensorTypeFromONNXEnum(int number);

  // ONNX's type string, such as "seq(tensor(int64))", or "(null)".
  static const char* ToString(MLDataType type) {
    return type == nullptr ? "(null)" : type->record_.name;
  }
  static std::vector<std::string> ToString(
      const std::vector<MLDataType>& types);

  // The inverse of ToString. Types nest at most 16 deep. They are never freed,
  // so strings can add no more once 100,000 exist.
  static absl::StatusOr<MLDataType> GetDataType(absl::string_view name);

  // Gives the class T the type "opaque(domain,name)", or "opaque(name)" if the
  // domain is empty. Both parts are letters, digits and "_.:-", up to 256.
  // Repeating a call is harmless, but a class has one name and a name one
  // class.
  template <typename T>
  static absl::StatusOr<MLDataType> RegisterDataType(absl::string_view domain,
                                                     absl::string_view name) {
    static_assert(!internal::kIsElement<T>, "T already has a type");
    return Register(internal::ValueClassOf<T>(), domain, name);
  }

  // onnxruntime's lists, in its order.
  static const std::vector<MLDataType>& AllNumericTensorTypes();
  static const std::vector<MLDataType>& AllFixedSizeTensorTypes();
  static const std::vector<MLDataType>& AllTensorTypes();
  static const std::vector<MLDataType>& AllIEEEFloatTensorTypes();
  static const std::vector<MLDataType>& AllIEEEFloatTensorExceptHalfTypes();
  static const std::vector<MLDataType>& AllFixedSizeTensorExceptHalfTypes();
  static const std::vector<MLDataType>& AllSequenceTensorTypes();
  static const std::vector<MLDataType>& AllFixedSizeSequenceTensorTypes();
  static const std::vector<MLDataType>& AllTensorAndSequenceTensorTypes();
  static const std::vector<MLDataType>&
  AllFixedSizeTensorAndSequenceTensorTypes();
  static const std::vector<MLDataType>& AllOptionalTypes();
  static const std::vector<MLDataType>&
  AllTensorAndSequenceTensorAndOptionalTypes();

  // Only pluck can make the argument.
  constexpr explicit DataType(const internal::TypeRecord& record)
      : record_(record) {}

 private:
  friend class NonTensorTypeBase;
  friend class Value;
  friend struct internal::TypeFactory;

  bool Is(GeneralType kind) const { return GetGeneralType() == kind; }
  MLDataType key() const { return record_.key; }
  const void* class_id() const { return record_.value_class.id; }

  template <GeneralType kKind, typename T>
  static MLDataType Wrapped() {
    static_assert(internal::kIsElement<T>, "T is not the type of an element");
    return Wrap(kKind, GetType<T>());
  }
  static MLDataType Wrap(GeneralType kind, MLDataType element);
  static MLDataType FindClass(const void* id);
  static absl::StatusOr<MLDataType> Register(const internal::ValueClass& value,
                                             absl::string_view domain,
                                             absl::string_view name);

  internal::TypeRecord record_;
};

class PrimitiveDataTypeBase final : public DataType {
 public:
  using DataType::DataType;
  // ONNX's number for the type; 0 for bytes(n).
  int32_t GetDataType() const { return static_cast<int32_t>(element_type()); }
};

class TensorTypeBase final : public DataType {
 public:
  using DataType::DataType;
};

class SparseTensorTypeBase final : public DataType {
 public:
  using DataType::DataType;
};

class SequenceTensorTypeBase final : public DataType {
 public:
  using DataType::DataType;
};

class OptionalTypeBase final : public DataType {
 public:
  using DataType::DataType;
};

class NonTensorTypeBase final : public DataType {
 public:
  using DataType::DataType;
  // The primitive type of a map's keys. Otherwise null.
  MLDataType GetKeyType() const { return key(); }
};

// onnxruntime's other spellings of the Get...Type calls.
template <typename T>
struct PrimitiveDataType {
  static MLDataType Type() { return DataType::GetType<T>(); }
};
template <typename T>
struct TensorType {
  static MLDataType Type() { return DataType::GetTensorType<T>(); }
};
template <typename T>
struct SparseTensorType {
  static MLDataType Type() { return DataType::GetSparseTensorType<T>(); }
};
template <typename T>
struct SequenceTensorType {
  static MLDataType Type() { return DataType::GetSequenceTensorType<T>(); }
};
template <typename Container, typename T>
struct OptionalType {
  static MLDataType Type() { return DataType::GetOptionalType<Container, T>(); }
};

namespace internal {

// Constant-initialised, in the order of ONNX's numbers.
extern const PrimitiveDataTypeBase kPrimitiveTypes[kNumElementTypes];

}  // namespace internal

template <typename T>
MLDataType DataType::GetType() {
  if constexpr (internal::kIsElement<T>) {
    constexpr int kNumber = static_cast<int>(internal::kElementTypeOf<T>);
    return &internal::kPrimitiveTypes[kNumber - 1];
  } else {
    return FindClass(&internal::class_id<T>);
  }
}

}  // namespace pluck

#endif  // PLUCK_TYPES_DATA_TYPE_H_
