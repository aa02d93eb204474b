// Python objects as the inputs of operators.
//
// pluck/_inputs.py has the table of every kind of input. These functions call
// it, but for the most common kinds, which are quicker to take as they are.

#ifndef PLUCK_PYTHON_NATIVE_ARRAYS_H_
#define PLUCK_PYTHON_NATIVE_ARRAYS_H_

#include <cstdint>

#include "pluck/python/native/binding.h"
#include "pluck/python/native/dtypes.h"
#include "pluck/types/tensor_view.h"

namespace pluck::python {

nb::object OtherPlainArray(nb::handle object);

// An ndarray of an ndarray, a number, a list of integers, a flat list of floats
// or a plain PyTorch tensor. Otherwise an invalid object.
inline nb::object PlainArray(nb::handle object) {
  return PyArray_CheckExact(object.ptr()) ? nb::borrow(object)
                                          : OtherPlainArray(object);
}

// The type of an array whose elements the kernels can test as they are. Null
// for any other, and for an invalid object.
inline MLDataType TestedType(nb::handle array) {
  return array.is_valid() && PyArray_ISNOTSWAPPED(AsArray(array))
             ? TypeOf(DtypeOf(array))
             : nullptr;
}

inline bool IsIntegral(nb::handle array) {
  return PyArray_ISINTEGER(AsArray(array)) || PyArray_ISBOOL(AsArray(array));
}

// A view, and the array that keeps its memory alive.
struct Input {
  Input(nb::object owner, MLDataType type);

  // An ndarray as it is.
  static Input Of(nb::object array);

  // Elements that are only moved, so any plain dtype and byte order will do.
  static Input Data(nb::handle object, bool for_arithmetic = false);
  // Elements that take part in arithmetic, in this machine's byte order.
  static Input Numbers(nb::handle object);
  // Bools, integers or floats, in this machine's byte order.
  static Input Ordered(nb::handle object);
  static Input Indices(nb::handle object, const char* role = "indices");
  // The indices of GatherND and ScatterND, which may also be a tuple with an
  // array for each dimension.
  static Input Coordinates(nb::handle object);
  // Elements that are cast to the dtype of `data`. Messages call them `role`.
  // A cast that would change a value raises an exception.
  static Input Like(nb::handle object, const Input& data, const char* role);

  PyArray_Descr* dtype() const { return DtypeOf(array); }
  int64_t bytes() const {
    return view.size() * static_cast<int64_t>(view.type()->Size());
  }

  nb::object array;
  TensorView view;
  // Whether the elements are times in UTC, from a column that has a time zone.
  bool zoned = false;
};

nb::tuple TupleOf(const TensorShape& shape);

// Adds what pluck/_inputs.py needs to the module.
void BindArrays(nb::module_& m);

}  // namespace pluck::python

#endif  // PLUCK_PYTHON_NATIVE_ARRAYS_H_
