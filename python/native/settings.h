// The one context that Python's calls share.

#ifndef PLUCK_PYTHON_NATIVE_SETTINGS_H_
#define PLUCK_PYTHON_NATIVE_SETTINGS_H_

#include "pluck/dispatch/context.h"
#include "pluck/python/native/binding.h"

namespace pluck::python {

// A capsule that holds a Context. A change of settings makes a new one, so a
// call that has released the GIL goes on with its own. Holding it costs a small
// call less than copying the Context would.
struct Settings {
  nb::object owner;
  const Context* context;
};

// Only while holding the GIL.
Settings CurrentSettings();

// The count that set_num_threads or PLUCK_NUM_THREADS chose, or 0. Only while
// holding the GIL.
size_t ChosenThreads();

void BindSettings(nb::module_& m);

}  // namespace pluck::python

#endif  // PLUCK_PYTHON_NATIVE_SETTINGS_H_
