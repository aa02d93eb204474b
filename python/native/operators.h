// Adds the operators to the module.

#ifndef PLUCK_PYTHON_NATIVE_OPERATORS_H_
#define PLUCK_PYTHON_NATIVE_OPERATORS_H_

#include <string_view>

#include "pluck/kernels/options.h"
#include "pluck/python/native/binding.h"

namespace pluck::python {

// The gathers, which copy the slices or elements at given indices.
void BindGathers(nb::module_& m);

IndexMode IndexModeNamed(std::string_view name);

// gather_reduce, gather_dequantize and the constructors of quantised tables.
void BindLookups(nb::module_& m);

// The scatters, which write updates by indices or by a mask.
void BindScatters(nb::module_& m);

ScatterMode ScatterModeNamed(std::string_view name);

// group_indices, bincount and unique.
void BindGroups(nb::module_& m);

// nonzero, compress and the other operators that select by a mask or a
// comparison.
void BindMasks(nb::module_& m);

Layout LayoutNamed(std::string_view name);

// top_k, argmax and argmin.
void BindRanks(nb::module_& m);

// The functions that return a pluck.Scan.
void BindScans(nb::module_& m);

// The infer_..._shape function of each operator.
void BindShapes(nb::module_& m);

}  // namespace pluck::python

#endif  // PLUCK_PYTHON_NATIVE_OPERATORS_H_
