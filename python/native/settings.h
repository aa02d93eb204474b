// The one context that Python's calls share.

#ifndef PLUCK_PYTHON_NATIVE_SETTINGS_H_
#define PLUCK_PYTHON_NATIVE_SETTINGS_H_

#include <cstdint>

#include "pluck/dispatch/context.h"
#include "pluck/python/native/binding.h"
#include "pluck/python/native/explain.h"

namespace pluck::python {

// Only while holding the GIL.
Context& CurrentContext();

// Returns work(context). If it touches many bytes, other Python threads run
// meanwhile, and may change the settings.
template <typename Work>
auto Run(int64_t bytes, const Work& work) {
  // Taking the GIL back from a busy thread costs more than less work would.
  constexpr int64_t kLongWork = 128 << 10;
  if (bytes < kLongWork && !AnyThreadExplains()) return work(CurrentContext());
  const Context context = WithThisThreadsTrace(CurrentContext());
  if (bytes < kLongWork) return work(context);
  const nb::gil_scoped_release release;
  return work(context);
}

void BindSettings(nb::module_& m);

}  // namespace pluck::python

#endif  // PLUCK_PYTHON_NATIVE_SETTINGS_H_
