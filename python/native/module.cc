#define PLUCK_IMPORTS_NUMPY

#include "pluck/base/version.h"
#include "pluck/python/native/arrays.h"
#include "pluck/python/native/binding.h"
#include "pluck/python/native/dlpack_arrays.h"
#include "pluck/python/native/exit_gate.h"
#include "pluck/python/native/explain.h"
#include "pluck/python/native/openmp.h"
#include "pluck/python/native/operators.h"
#include "pluck/python/native/settings.h"

// NOLINTNEXTLINE(performance-unnecessary-value-param): nanobind's signature.
NB_MODULE(_native, m) {
  if (_import_array() != 0) throw nanobind::python_error();
  m.attr("__version__") = pluck::Version();
  // Define maps each declaration to its overloads here, for python/stub.py.
  m.attr("_declarations") = nanobind::dict();
  pluck::python::InsideGate::Install();
  pluck::python::BindArrays(m);
  pluck::python::BindDLPack(m);
  pluck::python::BindSettings(m);
  pluck::python::BindExplain(m);
  pluck::python::BindGathers(m);
  pluck::python::BindLookups(m);
  pluck::python::BindMasks(m);
  pluck::python::BindRanks(m);
  pluck::python::BindGroups(m);
  pluck::python::BindScans(m);
  pluck::python::BindScatters(m);
  pluck::python::BindShapes(m);
  pluck::python::BindOpenMp(m);
}
