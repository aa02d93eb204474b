// Lets the calls of pluck.torch borrow PyTorch's OpenMP threads.

#ifndef PLUCK_PYTHON_NATIVE_OPENMP_H_
#define PLUCK_PYTHON_NATIVE_OPENMP_H_

#include "pluck/dispatch/context.h"
#include "pluck/python/native/binding.h"

namespace pluck::python {

// How many such calls are running. Only while holding the GIL.
inline Shared<int> borrowing_calls = 0;
inline bool AnyThreadBorrows() { return borrowing_calls != 0; }

// `context` on those threads, if this thread is in such a call. It uses as many
// as PyTorch does, unless the user chose fewer for pluck. A forked child stays
// serial.
Context WithBorrowedThreads(const Context& context);

void BindOpenMp(nb::module_& m);

}  // namespace pluck::python

#endif  // PLUCK_PYTHON_NATIVE_OPENMP_H_
