// What every file of the extension needs: nanobind, NumPy and the errors.

#ifndef PLUCK_PYTHON_NATIVE_BINDING_H_
#define PLUCK_PYTHON_NATIVE_BINDING_H_

#include <atomic>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "nanobind/nanobind.h"

#define NPY_NO_DEPRECATED_API NPY_1_23_API_VERSION
#define NPY_TARGET_VERSION NPY_1_23_API_VERSION
#define PY_ARRAY_UNIQUE_SYMBOL pluck_numpy_api
#ifndef PLUCK_IMPORTS_NUMPY
#define NO_IMPORT_ARRAY
#endif
#include "numpy/arrayobject.h"

namespace pluck::python {

namespace nb = nanobind;

// A variable that threads share. The GIL guards it, unless Python is
// free-threaded. There, "holding the GIL" means that the thread is attached to
// the interpreter.
#ifdef Py_GIL_DISABLED
template <typename T>
using Shared = std::atomic<T>;
#else
template <typename T>
using Shared = T;
#endif

[[noreturn]] inline void Raise(PyObject* type, const std::string& message) {
  PyErr_Format(type, "%s", message.c_str());  // Which tolerates bad UTF-8.
  throw nb::python_error();
}

[[noreturn]] inline void RaiseStatus(const absl::Status& status) {
  if (PyErr_Occurred() != nullptr)
    throw nb::python_error();  // The error's own cause.
  Raise(absl::IsOutOfRange(status)          ? PyExc_IndexError
        : absl::IsResourceExhausted(status) ? PyExc_MemoryError
                                            : PyExc_ValueError,
        std::string(status.message()));
}

inline void Check(const absl::Status& status) {
  if (!status.ok()) RaiseStatus(status);
}

template <typename T>
T Checked(absl::StatusOr<T> result) {
  Check(result.status());
  return *std::move(result);
}

// Takes a new reference from the C API, where null means an exception.
inline nb::object Own(void* object) {
  if (object == nullptr) throw nb::python_error();
  return nb::steal(static_cast<PyObject*>(object));
}

inline PyArrayObject* AsArray(nb::handle array) {
  return reinterpret_cast<PyArrayObject*>(array.ptr());
}

inline PyArray_Descr* AsDtype(nb::handle dtype) {
  return reinterpret_cast<PyArray_Descr*>(dtype.ptr());
}

inline PyArray_Descr* DtypeOf(nb::handle array) {
  return PyArray_DESCR(AsArray(array));
}

static_assert(std::is_same_v<npy_intp, int64_t>);

// An array over `data`, which `base` keeps alive; with no data, a new one.
inline nb::object MakeArray(PyArray_Descr* dtype,
                            absl::Span<const int64_t> dims,
                            const void* data = nullptr, nb::handle base = {},
                            const int64_t* strides = nullptr,
                            bool writable = true) {
  Py_INCREF(dtype);
  nb::object array = Own(PyArray_NewFromDescr(
      &PyArray_Type, dtype, static_cast<int>(dims.size()), dims.data(), strides,
      const_cast<void*>(data),
      data != nullptr && writable ? NPY_ARRAY_WRITEABLE : 0, nullptr));
  if (data != nullptr &&
      PyArray_SetBaseObject(AsArray(array), base.inc_ref().ptr()) != 0)
    throw nb::python_error();
  return array;
}

inline std::string Text(nb::handle object) { return nb::str(object).c_str(); }

}  // namespace pluck::python

#endif  // PLUCK_PYTHON_NATIVE_BINDING_H_
