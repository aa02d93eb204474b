#include "pluck/python/native/arrays.h"

#include "pluck/python/native/dlpack_arrays.h"
#include "pluck/python/native/dtypes.h"
#include "pluck/python/native/function.h"
#include "pluck/python/native/into_python.h"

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

bool StartsWithFloat(PyObject* list) {
  while (PyList_CheckExact(list) && PyList_GET_SIZE(list) != 0)
    list = PyList_GET_ITEM(list, 0);
  return PyFloat_Check(list);
}

nb::object HasKernels(const Arguments& arguments) {
  const nb::handle array = arguments[0];
  return nb::bool_(PyArray_Check(array.ptr()) &&
                   TypeOf(DtypeOf(array)) != nullptr);
}

}  // namespace

nb::object OtherPlainArray(nb::handle object) {
  PyObject* const raw = object.ptr();
  if (!PyLong_Check(raw) && !PyList_CheckExact(raw) &&
      !PyArray_IsScalar(raw, Generic)) {
    return FromExchangeApi(object);
  }
  nb::object array = Own(IntoPython([&] { return PyArray_FROM_O(raw); }));
  // Other dtypes may be what NumPy made of a list of columns with nulls.
  return !PyList_CheckExact(raw) || IsIntegral(array) || StartsWithFloat(raw)
             ? array
             : nb::object();
}

Input::Input(nb::object owner, MLDataType type)
    : array(std::move(owner)), view(ViewOf(AsArray(array), type)) {}

Input Input::Of(nb::object array) {
  const MLDataType type = StorageOf(DtypeOf(array));
  return {std::move(array), type};
}

Input Input::Data(nb::handle object) {
  static PythonFunction as_data("pluck._inputs", "as_data");
  nb::object array = PlainArray(object);
  if (!array.is_valid()) return Of(as_data(object));
  const MLDataType type = StorageOf(DtypeOf(array));
  return {std::move(array), type};
}

Input Input::Indices(nb::handle object) {
  static PythonFunction as_indices("pluck._inputs", "as_indices");
  nb::object array = PlainArray(object);
  const MLDataType type = TestedType(array);
  if (type == nullptr || !PyArray_ISINTEGER(AsArray(array)))
    return Of(as_indices(object));
  return {std::move(array), type};
}

Input Input::Mask(nb::handle object) {
  static PythonFunction as_mask("pluck._inputs", "as_mask");
  nb::object array = PlainArray(object);
  if (const MLDataType type = TestedType(array))
    return {std::move(array), type};
  return Of(as_mask(object));
}

void BindArrays(nb::module_& m) {
  Define<HasKernels>(
      m, "_has_kernels", 1, {{"array"}},
      "Whether pluck has the array's dtype, in either byte order.");
}

}  // namespace pluck::python
