// Adds the operators to the module.

#ifndef PLUCK_PYTHON_NATIVE_OPERATORS_H_
#define PLUCK_PYTHON_NATIVE_OPERATORS_H_

#include <string_view>

#include "pluck/kernels/options.h"
#include "pluck/python/native/binding.h"

namespace pluck::python {

// Those that take indices.
void BindGathers(nb::module_& m);

IndexMode IndexModeNamed(std::string_view name);

// Those that reduce or dequantise the rows that they take.
void BindLookups(nb::module_& m);

// Those that write.
void BindScatters(nb::module_& m);

// Those that test elements.
void BindMasks(nb::module_& m);

Layout LayoutNamed(std::string_view name);

// Those that keep their hits.
void BindScans(nb::module_& m);

// The shapes of all their results.
void BindShapes(nb::module_& m);

}  // namespace pluck::python

#endif  // PLUCK_PYTHON_NATIVE_OPERATORS_H_
