// Other libraries' tensors as NumPy arrays, by way of DLPack.

#ifndef PLUCK_PYTHON_NATIVE_DLPACK_ARRAYS_H_
#define PLUCK_PYTHON_NATIVE_DLPACK_ARRAYS_H_

#include "pluck/python/native/binding.h"

namespace pluck::python {

// Whether a negation is pending, which PyTorch leaves out of what it exports.
bool IsNegated(nb::handle object);

// For an object that has __dlpack__. The array shares its memory if it can.
nb::object FromDLPack(nb::handle object);

// The same several times faster, if the object's own class has
// DLPack's C exchange API and that suits it. Otherwise an invalid object.
nb::object FromExchangeApi(nb::handle object, bool to_write = false);

}  // namespace pluck::python

#endif  // PLUCK_PYTHON_NATIVE_DLPACK_ARRAYS_H_
