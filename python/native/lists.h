// Python's lists of numbers as arrays.

#ifndef PLUCK_PYTHON_NATIVE_LISTS_H_
#define PLUCK_PYTHON_NATIVE_LISTS_H_

#include "pluck/python/native/binding.h"

namespace pluck::python {

// A vector with exactly the values of a list whose items are all floats, all
// bools, or all ints that fit int64 (uint64 if `as_unsigned`). For any other
// list, and for an empty one, an invalid object.
nb::object FromFlatList(nb::handle list, bool as_unsigned = false);

// Whether `object` is a list whose items, at every depth, are Python's own
// numbers, NumPy's scalars, plain arrays, lists or tuples. NumPy may drop the
// mask or the nulls of any other item, or stop a tensor from growing.
bool IsPlainList(nb::handle object);

}  // namespace pluck::python

#endif  // PLUCK_PYTHON_NATIVE_LISTS_H_
