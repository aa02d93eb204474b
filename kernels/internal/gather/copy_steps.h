// The step that the gathers share: it plans and copies the rows that indices
// pick. The caller has checked everything except the values of the indices.

#ifndef PLUCK_KERNELS_INTERNAL_GATHER_COPY_STEPS_H_
#define PLUCK_KERNELS_INTERNAL_GATHER_COPY_STEPS_H_

#include <cstddef>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/layout/addressing.h"
#include "pluck/kernels/internal/picks/indexed_by.h"
#include "pluck/kernels/internal/picks/picks.h"
#include "pluck/kernels/options.h"

namespace pluck::internal {

// The arguments of a gather, whose output is not empty.
struct Gathering {
  const TensorView& data;
  const TensorView& indices;
  const MutableTensorView&
      out;  // Its type may be one that the data converts to.
  bool may_allocate;
  IndexRule rule = {};
  const void* fill = nullptr;
};

// Copies the rows that indices pick. `describe` says which those are, for the
// data or for a contiguous copy of it.
absl::Status CopyByIndices(
    Call& call, const Gathering& gathering,
    absl::FunctionRef<IndexedRows(const TensorView&)> describe);

// The same for Gather and GatherElements, which may first reorder the
// dimensions to suit a transposed output. `axis` is a dimension of the data.
absl::Status CopyAlongAxis(Call& call, const Gathering& gathering, IndexedBy by,
                           size_t axis, size_t batch_dims);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_GATHER_COPY_STEPS_H_
