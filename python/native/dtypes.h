// Between NumPy's dtypes and pluck's element types.

#ifndef PLUCK_PYTHON_NATIVE_DTYPES_H_
#define PLUCK_PYTHON_NATIVE_DTYPES_H_

#include "pluck/python/native/binding.h"
#include "pluck/types/data_type.h"

namespace pluck::python {

// The same type in pluck, whatever the byte order, or null.
MLDataType TypeOf(PyArray_Descr* dtype);

// A type of the same size, to move elements with. Raises TypeError if they are
// not plain bytes.
MLDataType StorageOf(PyArray_Descr* dtype);

// Raises TypeError for the packed types, which NumPy cannot hold.
nb::object DtypeFor(MLDataType type);

inline std::string NameOf(PyArray_Descr* dtype) {
  return Text(reinterpret_cast<PyObject*>(dtype));
}

}  // namespace pluck::python

#endif  // PLUCK_PYTHON_NATIVE_DTYPES_H_
