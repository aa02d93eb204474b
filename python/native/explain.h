// pluck.explain, which collects the trace of one thread's calls.

#ifndef PLUCK_PYTHON_NATIVE_EXPLAIN_H_
#define PLUCK_PYTHON_NATIVE_EXPLAIN_H_

#include <atomic>

#include "pluck/dispatch/context.h"
#include "pluck/python/native/binding.h"

namespace pluck::python {

// The calls of explain in progress, on all threads. While there are none, a
// tiny call need not look at its thread's state, which is slow in a shared
// library.
inline std::atomic<int> running_explanations = 0;

inline bool AnyThreadExplains() {
  return running_explanations.load(std::memory_order_relaxed) != 0;
}

// If this thread is inside explain, `context` with a trace that reports there.
// Otherwise a plain copy.
Context WithThisThreadsTrace(const Context& context);

void BindExplain(nb::module_& m);

}  // namespace pluck::python

#endif  // PLUCK_PYTHON_NATIVE_EXPLAIN_H_
