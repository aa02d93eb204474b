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
const Settings& CurrentSettings();

void BindSettings(nb::module_& m);

}  // namespace pluck::python

#endif  // PLUCK_PYTHON_NATIVE_SETTINGS_H_
