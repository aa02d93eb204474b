#include "pluck/python/native/dtypes.h"

#include <array>

#include "absl/strings/str_cat.h"
#include "pluck/python/native/into_python.h"

namespace pluck::python {
namespace {

using E = ElementType;

struct Native {
  char kind;
  int size;
  E element;
  int number;
};

constexpr Native kNative[] = {
    {'i', 8, E::kInt64, NPY_INT64},
    {'f', 4, E::kFloat, NPY_FLOAT32},
    {'b', 1, E::kBool, NPY_BOOL},
    {'i', 4, E::kInt32, NPY_INT32},
    {'f', 8, E::kDouble, NPY_FLOAT64},
    {'f', 2, E::kFloat16, NPY_FLOAT16},
    {'u', 1, E::kUInt8, NPY_UINT8},
    {'i', 1, E::kInt8, NPY_INT8},
    {'i', 2, E::kInt16, NPY_INT16},
    {'u', 2, E::kUInt16, NPY_UINT16},
    {'u', 4, E::kUInt32, NPY_UINT32},
    {'u', 8, E::kUInt64, NPY_UINT64},
    {'c', 8, E::kComplex64, NPY_COMPLEX64},
    {'c', 16, E::kComplex128, NPY_COMPLEX128},
};

// By their names in ml_dtypes.
constexpr std::pair<const char*, E> kExtended[] = {
    {"bfloat16", E::kBFloat16},
    {"float8_e4m3fn", E::kFloat8E4M3FN},
    {"float8_e4m3fnuz", E::kFloat8E4M3FNUZ},
    {"float8_e5m2", E::kFloat8E5M2},
    {"float8_e5m2fnuz", E::kFloat8E5M2FNUZ},
    {"float8_e8m0fnu", E::kFloat8E8M0},
};

constexpr MLDataType Primitive(E element) {
  return &internal::kPrimitiveTypes[static_cast<int>(element) - 1];
}

}  // namespace

MLDataType TypeOf(PyArray_Descr* dtype) {
  static constexpr auto kByNumber = [] {
    std::array<MLDataType, NPY_HALF + 1> types = {};
    for (const Native& native : kNative)
      types[native.number] = Primitive(native.element);
    return types;
  }();
  const auto number = static_cast<size_t>(dtype->type_num);
  if (number < kByNumber.size() && kByNumber[number] != nullptr)
    return kByNumber[number];
  // Some sizes have a second number, such as long long's.
  if (PyTypeNum_ISNUMBER(dtype->type_num)) {
    const npy_intp size = PyDataType_ELSIZE(dtype);
    for (const Native& native : kNative) {
      if (native.kind == dtype->kind && native.size == size)
        return Primitive(native.element);
    }
  } else if (dtype->typeobj != nullptr) {
    const absl::string_view name = dtype->typeobj->tp_name;
    for (const auto& [known, element] : kExtended) {
      if (name.substr(name.rfind('.') + 1) == known) return Primitive(element);
    }
  }
  return nullptr;
}

MLDataType StorageOf(PyArray_Descr* dtype) {
  if (const MLDataType type = TypeOf(dtype)) return type;
  if (PyDataType_REFCHK(dtype) || dtype->kind == 'T' ||
      PyDataType_ELSIZE(dtype) == 0) {
    Raise(PyExc_TypeError,
          absl::StrCat("dtype ", NameOf(dtype),
                       " is not supported: its elements are not plain bytes of "
                       "a fixed, positive size"));
  }
  return Checked(DataType::GetBytesType(PyDataType_ELSIZE(dtype)));
}

nb::object DtypeFor(MLDataType type) {
  for (const Native& native : kNative) {
    if (native.element == type->element_type())
      return Own(PyArray_DescrFromType(native.number));
  }
  for (const auto& [name, element] : kExtended) {
    if (element != type->element_type()) continue;
    static PythonFunction extended_dtype("pluck._tensors", "extended_dtype");
    return extended_dtype(nb::str(name));
  }
  Raise(PyExc_TypeError, absl::StrCat("NumPy has no dtype for packed ",
                                      DataType::ToString(type)));
}

}  // namespace pluck::python
