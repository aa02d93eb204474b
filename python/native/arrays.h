// Python objects as the inputs of operators.

#ifndef PLUCK_PYTHON_NATIVE_ARRAYS_H_
#define PLUCK_PYTHON_NATIVE_ARRAYS_H_

#include <cstdint>

#include "pluck/python/native/binding.h"
#include "pluck/types/tensor_view.h"

namespace pluck::python {

nb::object ConvertToArray(nb::handle object);

// An ndarray of any object, sharing its memory if it has some.
inline nb::object ToArray(nb::handle object) {
  return PyArray_CheckExact(object.ptr()) ? nb::borrow(object)
                                          : ConvertToArray(object);
}

// A view, and the array that keeps its memory alive.
struct Input {
  Input(nb::object owner, MLDataType type);

  // Elements that are only moved, so any plain dtype and byte order will do.
  static Input Data(nb::handle object);
  static Input Indices(nb::handle object);
  // Elements that are tested for zero. NumPy makes the mask of a dtype that
  // pluck lacks.
  static Input Mask(nb::handle object);

  PyArray_Descr* dtype() const { return PyArray_DESCR(AsArray(array)); }
  int64_t bytes() const {
    return view.size() * static_cast<int64_t>(view.type()->Size());
  }

  nb::object array;
  TensorView view;
};

nb::object SwapBytes(const nb::object& array);

// `array`, or a copy of it in the machine's byte order.
inline nb::object InNativeOrder(nb::object array) {
  return PyArray_ISNOTSWAPPED(AsArray(array)) ? std::move(array)
                                              : SwapBytes(array);
}

}  // namespace pluck::python

#endif  // PLUCK_PYTHON_NATIVE_ARRAYS_H_
