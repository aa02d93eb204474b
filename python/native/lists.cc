#include "pluck/python/native/lists.h"

#include <cstdint>

namespace pluck::python {
namespace {

// Each reads one item, or returns false. None runs Python code, so a list that
// is locked cannot change while it is read.

bool Read(PyObject* item, double& value) {
  if (!PyFloat_CheckExact(item)) return false;
  value = PyFloat_AS_DOUBLE(item);
  return true;
}

bool Read(PyObject* item, bool& value) {
  value = item == Py_True;
  return PyBool_Check(item);
}

bool Read(PyObject* item, int64_t& value) {
  if (!PyLong_CheckExact(item)) return false;
  int overflow = 0;
  value = PyLong_AsLongLongAndOverflow(item, &overflow);
  return overflow == 0;
}

bool Read(PyObject* item, uint64_t& value) {
  return PyLong_CheckExact(item) && nb::try_cast(nb::handle(item), value);
}

template <typename T>
nb::object VectorOf(PyObject* list, int type_number) {
  const int64_t size = PyList_GET_SIZE(list);
  const nb::object dtype = Own(PyArray_DescrFromType(type_number));
  nb::object array = MakeArray(AsDtype(dtype), {size});
  T* const values = static_cast<T*>(PyArray_DATA(AsArray(array)));
  // With no GIL, making the array may have given up the lock for a moment.
  if (PyList_GET_SIZE(list) != size) return {};
  for (int64_t i = 0; i < size; ++i) {
    if (!Read(PyList_GET_ITEM(list, i), values[i])) return {};
  }
  return array;
}

bool HoldsPlainItems(PyObject* sequence, int levels) {
  const nb::ft_object_guard lock(sequence);
  // Locking an inner list may give up this lock for a moment.
  for (Py_ssize_t i = 0; i < PySequence_Fast_GET_SIZE(sequence); ++i) {
    PyObject* const item = PySequence_Fast_GET_ITEM(sequence, i);
    if (PyLong_CheckExact(item) || PyFloat_CheckExact(item)) continue;
    if (PyList_CheckExact(item) || PyTuple_CheckExact(item)) {
      if (levels == 1 || !HoldsPlainItems(nb::borrow(item).ptr(), levels - 1))
        return false;
    } else if (!PyBool_Check(item) && !PyArray_CheckExact(item) &&
               !PyArray_IsScalar(item, Generic)) {
      return false;
    }
  }
  return true;
}

}  // namespace

bool IsPlainList(nb::handle object) {
  constexpr int kMostLevels = 32;  // A list may hold itself.
  return PyList_CheckExact(object.ptr()) &&
         HoldsPlainItems(object.ptr(), kMostLevels);
}

nb::object FromFlatList(nb::handle list, bool as_unsigned) {
  PyObject* const raw = list.ptr();
  const nb::ft_object_guard lock(list);
  if (PyList_GET_SIZE(raw) == 0) return {};
  PyObject* const first = PyList_GET_ITEM(raw, 0);
  if (PyFloat_CheckExact(first)) return VectorOf<double>(raw, NPY_FLOAT64);
  if (PyBool_Check(first)) return VectorOf<bool>(raw, NPY_BOOL);
  if (!PyLong_CheckExact(first)) return {};
  return as_unsigned ? VectorOf<uint64_t>(raw, NPY_UINT64)
                     : VectorOf<int64_t>(raw, NPY_INT64);
}

}  // namespace pluck::python
