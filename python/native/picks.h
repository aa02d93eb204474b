// The data and the indices of a gather, before they become inputs.

#ifndef PLUCK_PYTHON_NATIVE_PICKS_H_
#define PLUCK_PYTHON_NATIVE_PICKS_H_

#include "pluck/python/native/arrays.h"
#include "pluck/python/native/into_python.h"

namespace pluck::python {

// They are the caller's own, unless the data is a long column that would have
// to be converted. Then pluck/_picks.py converts only the rows that are picked,
// and numbers the indices again.
class Picks {
 public:
  // `function` is the operator's function in pluck/_picks.py, which is given
  // the data, the indices and the `options`.
  template <typename... Handles>
  Picks(PythonFunction& function, nb::handle given_data,
        nb::handle given_indices, const Handles&... options)
      : data(given_data), indices(given_indices) {
    if (PyArray_CheckExact(data.ptr()) || PyList_CheckExact(data.ptr())) return;
    owner_ = OtherPlainArray(data);
    if (owner_.is_valid()) {
      data = owner_;
      return;
    }
    owner_ = function(data, indices, options...);
    data = PyTuple_GET_ITEM(owner_.ptr(), 0);
    indices = PyTuple_GET_ITEM(owner_.ptr(), 1);
  }

  nb::handle data;
  nb::handle indices;

 private:
  nb::object owner_;
};

}  // namespace pluck::python

#endif  // PLUCK_PYTHON_NATIVE_PICKS_H_
