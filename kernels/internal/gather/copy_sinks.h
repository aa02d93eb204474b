// The sinks that copy rows to an output.

#ifndef PLUCK_KERNELS_INTERNAL_GATHER_COPY_SINKS_H_
#define PLUCK_KERNELS_INTERNAL_GATHER_COPY_SINKS_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/internal/gather/copy_plan.h"
#include "pluck/kernels/internal/layout/addressing.h"
#include "pluck/kernels/internal/layout/row_layout.h"
#include "pluck/kernels/internal/picks/sink.h"

namespace pluck::internal {

// The memory of one copy.
struct CopyBuffers {
  OutputTraits Traits() const;

  // Where a contiguous row of the output starts.
  uint8_t* RowAt(int64_t row, int64_t row_bytes) const {
    return layout != nullptr ? layout->RowAt(row) : out + row * row_bytes;
  }

  MLDataType type;  // The data's.
  const uint8_t* data;
  uint8_t* out;
  const uint8_t* fill;  // One element of the output, or null for zero.
  // Null unless the output is strided, or has another type than the data.
  const RowLayout* layout = nullptr;
};

// Returns use(buffers). The output has a row of `row_elements` for each pick of
// each slab.
absl::Status WithCopyBuffers(
    const TensorView& from, const MutableTensorView& to, int64_t row_elements,
    const void* fill, absl::FunctionRef<absl::Status(const CopyBuffers&)> use);

// Calls `use` with the sink that the plan names. Fails only if there is no
// memory to copy strings.
absl::Status WithCopySink(const Context& context, const CopyPlan& plan,
                          const Addressing& rows, const CopyBuffers& buffers,
                          absl::FunctionRef<void(const PartSink&)> use);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_GATHER_COPY_SINKS_H_
