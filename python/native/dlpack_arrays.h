// Other libraries' tensors as NumPy arrays, by way of DLPack.

#ifndef PLUCK_PYTHON_NATIVE_DLPACK_ARRAYS_H_
#define PLUCK_PYTHON_NATIVE_DLPACK_ARRAYS_H_

#include "pluck/python/native/binding.h"

namespace pluck::python {

// An array over the object's memory, if its own class has DLPack's C exchange
// API and nothing stands in the way. Otherwise an invalid object, and
// pluck/_tensors.py takes the slower way, or says what is wrong.
nb::object FromExchangeApi(nb::handle object, bool to_write = false);

// Adds what pluck/_tensors.py needs to the module.
void BindDLPack(nb::module_& m);

}  // namespace pluck::python

#endif  // PLUCK_PYTHON_NATIVE_DLPACK_ARRAYS_H_
