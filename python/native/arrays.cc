#include "pluck/python/native/arrays.h"

#include <cmath>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "pluck/kernels/internal/layout/conversion.h"
#include "pluck/python/native/dlpack_arrays.h"
#include "pluck/python/native/dtypes.h"
#include "pluck/python/native/function.h"
#include "pluck/python/native/into_python.h"
#include "pluck/python/native/lists.h"

namespace pluck::python {
namespace {

TensorView ViewOf(PyArrayObject* array, MLDataType type) {
  const auto rank = static_cast<size_t>(PyArray_NDIM(array));
  const absl::Span<const int64_t> dims(PyArray_DIMS(array), rank);
  if (PyArray_IS_C_CONTIGUOUS(array) && rank <= kMaxRank &&
      PyArray_DATA(array) != nullptr) {
    return {internal::Trusted(), type, PyArray_DATA(array), dims};
  }
  return {type, PyArray_DATA(array), dims, {PyArray_STRIDES(array), rank}};
}

// A Python number that `dtype` holds exactly, or as a float rounds to.
// Otherwise an invalid object.
nb::object PlainNumberAs(nb::handle number, PyArray_Descr* dtype) {
  const int type = dtype->type_num;
  double least = 0;
  double most = 1;
  if (type == NPY_FLOAT64 || type == NPY_FLOAT32) {
    least = -(most = 1 << 24);
  } else if (type == NPY_FLOAT16 || PyDataType_ISCOMPLEX(dtype)) {
    least = -(most = 2048);
  } else if (PyDataType_ISINTEGER(dtype)) {
    most = PyDataType_ELSIZE(dtype) >= 4 ? INT32_MAX : INT8_MAX;
    least = PyDataType_ISUNSIGNED(dtype) ? 0 : -most;
  } else if (type != NPY_BOOL) {
    return {};
  }
  double value = 0;
  if (PyFloat_CheckExact(number.ptr()) && PyDataType_ISFLOAT(dtype)) {
    constexpr double kNoUnderflow = 1e-4;
    value = PyFloat_AS_DOUBLE(number.ptr());
    if (value != 0 && std::abs(value) < kNoUnderflow) return {};
    if (!std::isfinite(value)) value = 0;
  } else if (int overflow = 0;
             PyLong_CheckExact(number.ptr()) || PyBool_Check(number.ptr())) {
    value = static_cast<double>(
        PyLong_AsLongLongAndOverflow(number.ptr(), &overflow));
    if (overflow != 0) return {};
  } else {
    return {};
  }
  if (value < least || value > most) return {};
  nb::object array = MakeArray(dtype, {});
  if (PyArray_SETITEM(AsArray(array), PyArray_BYTES(AsArray(array)),
                      number.ptr()) != 0)
    throw nb::python_error();
  return array;
}

Input OtherData(nb::handle object, bool for_arithmetic) {
  static PythonFunction as_data("pluck._inputs", "as_data");
  const nb::object parts = as_data(object, nb::bool_(for_arithmetic));
  Input data = Input::Of(parts[0]);
  data.zoned = nb::cast<bool>(parts[1]);
  return data;
}

nb::object HasKernels(const Arguments& arguments) {
  const nb::handle array = arguments[0];
  return nb::bool_(PyArray_Check(array.ptr()) &&
                   TypeOf(DtypeOf(array)) != nullptr);
}

nb::object Overlaps(const Arguments& arguments) {
  return nb::bool_(
      Input::Data(arguments[0]).view.Overlaps(Input::Data(arguments[1]).view));
}

}  // namespace

nb::object OtherPlainArray(nb::handle object) {
  PyObject* const raw = object.ptr();
  if (!PyLong_Check(raw) && !PyList_CheckExact(raw) &&
      !PyArray_IsScalar(raw, Generic)) {
    return FromExchangeApi(object);
  }
  if (!PyList_CheckExact(raw))
    return Own(IntoPython([&] { return PyArray_FROM_O(raw); }));
  if (nb::object flat = FromFlatList(object); flat.is_valid()) return flat;
  if (!IsPlainList(object)) return {};
  const nb::object array =
      nb::steal(IntoPython([&] { return PyArray_FROM_O(raw); }));
  if (!array.is_valid()) {
    if (PyErr_ExceptionMatches(PyExc_Exception) == 0) throw nb::python_error();
    PyErr_Clear();  // pluck/_inputs.py reads the list, or says what is wrong.
    return {};
  }
  // In another dtype, NumPy may have rounded integers or hidden nulls.
  return IsIntegral(array) ? array : nb::object();
}

Input::Input(nb::object owner, MLDataType type)
    : array(std::move(owner)), view(ViewOf(AsArray(array), type)) {}

Input Input::Of(nb::object array) {
  const MLDataType type = StorageOf(DtypeOf(array));
  return {std::move(array), type};
}

Input Input::Data(nb::handle object, bool for_arithmetic) {
  nb::object array = PlainArray(object);
  if (!array.is_valid()) return OtherData(object, for_arithmetic);
  const MLDataType type = StorageOf(DtypeOf(array));
  return {std::move(array), type};
}

Input Input::Numbers(nb::handle object) {
  static PythonFunction as_numbers("pluck._inputs", "as_numbers");
  nb::object array = PlainArray(object);
  if (const MLDataType type = TestedType(array))
    return {std::move(array), type};
  return Of(as_numbers(object));
}

Input Input::Ordered(nb::handle object) {
  static PythonFunction as_ranked("pluck._inputs", "as_ranked");
  nb::object array = PlainArray(object);
  if (TestedType(array) == nullptr) array = as_ranked(object);
  const MLDataType type = TestedType(array);
  if (type == nullptr ||
      !(IsIntegral(array) || type == DataType::GetType<double>() ||
        internal::FloatFormatOf(type))) {
    Raise(PyExc_TypeError,
          absl::StrCat("x must be bools, integers, or float16, bfloat16, "
                       "float32 or float64, not ",
                       NameOf(DtypeOf(array))));
  }
  return {std::move(array), type};
}

Input Input::Indices(nb::handle object, const char* role) {
  static PythonFunction as_indices("pluck._indices", "as_indices");
  nb::object array = PlainArray(object);
  const MLDataType type = TestedType(array);
  if (type == nullptr || !PyArray_ISINTEGER(AsArray(array)))
    return Of(as_indices(object, nb::str(role)));
  return {std::move(array), type};
}

Input Input::Coordinates(nb::handle object) {
  static PythonFunction as_coordinates("pluck._indices", "as_coordinates");
  return PyTuple_Check(object.ptr()) ? Of(as_coordinates(object))
                                     : Indices(object);
}

Input Input::Like(nb::handle object, const Input& data, const char* role) {
  static PythonFunction cast("pluck._casts", "cast");
  PyArray_Descr* const dtype = data.dtype();
  nb::object array = PlainNumberAs(object, dtype);
  if (!array.is_valid()) {
    array = PyList_CheckExact(object.ptr())
                ? FromFlatList(object, dtype->type_num == NPY_UINT64)
                : PlainArray(object);
  }
  if (!array.is_valid() || data.zoned ||
      (DtypeOf(array) != dtype &&
       PyArray_EquivTypes(DtypeOf(array), dtype) == 0)) {
    array = cast(array.is_valid() ? nb::handle(array) : object,
                 reinterpret_cast<PyObject*>(dtype), nb::str(role),
                 nb::bool_(data.zoned));
  }
  return {std::move(array), data.view.type()};
}

nb::tuple TupleOf(const TensorShape& shape) {
  nb::list dims;
  for (const int64_t dim : shape.GetDims()) dims.append(dim);
  return nb::tuple(dims);
}

void BindArrays(nb::module_& m) {
  Define<Overlaps>(m, "_overlaps(a: _Array, b: _Array) -> bool",
                   "Whether the arrays share a byte.");
  Define<HasKernels>(
      m, "_has_kernels(array: _Array) -> bool",
      "Whether pluck has the array's dtype, in either byte order.");
}

}  // namespace pluck::python
