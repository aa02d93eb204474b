// The sinks that copy rows to a contiguous output.

#ifndef PLUCK_KERNELS_INTERNAL_GATHER_COPY_SINKS_H_
#define PLUCK_KERNELS_INTERNAL_GATHER_COPY_SINKS_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "pluck/kernels/internal/gather/copy_plan.h"
#include "pluck/kernels/internal/layout/addressing.h"
#include "pluck/kernels/internal/picks/sink.h"

namespace pluck::internal {

// The memory of one copy.
struct CopyBuffers {
  CopyBuffers(const TensorView& from, void* to,
              const void* fill_value = nullptr)
      : data(static_cast<const uint8_t*>(from.data())),
        out(static_cast<uint8_t*>(to)),
        fill(static_cast<const uint8_t*>(fill_value)) {}

  bool out_is_aligned() const {
    return reinterpret_cast<uintptr_t>(out) % kStreamBytes == 0;
  }

  const uint8_t* data;
  uint8_t* out;
  const uint8_t* fill;  // One element, or null for zero.
};

// Calls `use` with the sink that the plan names. Fails only if there is no
// memory to copy strings.
absl::Status WithCopySink(int64_t target, const CopyPlan& plan,
                          const Addressing& rows, const CopyBuffers& buffers,
                          absl::FunctionRef<void(const PartSink&)> use);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_GATHER_COPY_SINKS_H_
