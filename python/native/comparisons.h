// `x op value` as NumPy means it.

#ifndef PLUCK_PYTHON_NATIVE_COMPARISONS_H_
#define PLUCK_PYTHON_NATIVE_COMPARISONS_H_

#include <string_view>

#include "pluck/python/native/hits.h"

namespace pluck::python {

// `op` is "==", "!=", "<", "<=", ">" or ">=" with a number, "between" with two,
// or "isnan" with None.
Hits HitsWhere(nb::handle x, std::string_view op, nb::handle value);

}  // namespace pluck::python

#endif  // PLUCK_PYTHON_NATIVE_COMPARISONS_H_
