// Reads a column of bools through Arrow's C stream interface, so that Polars'
// need no pyarrow.

#ifndef PLUCK_PYTHON_NATIVE_ARROW_STREAM_H_
#define PLUCK_PYTHON_NATIVE_ARROW_STREAM_H_

#include "absl/status/statusor.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/python/native/binding.h"

namespace pluck::python {

// `capsule` is from __arrow_c_stream__, of one chunk of bools. A null is not a
// hit. The GIL is held throughout.
absl::StatusOr<NonZeroScan> ScanArrowStream(const Context& context,
                                            nb::handle capsule);

}  // namespace pluck::python

#endif  // PLUCK_PYTHON_NATIVE_ARROW_STREAM_H_
