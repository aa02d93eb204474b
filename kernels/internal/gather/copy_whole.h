// Copies a whole tensor, of any type and layout, to a tensor of any layout.

#ifndef PLUCK_KERNELS_INTERNAL_GATHER_COPY_WHOLE_H_
#define PLUCK_KERNELS_INTERNAL_GATHER_COPY_WHOLE_H_

#include "absl/status/status.h"
#include "pluck/kernels/internal/call/call.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

// The data is valid and not empty, and `out` does not overlap it.
absl::Status CopyWhole(Call& call, const TensorView& data,
                       const MutableTensorView& out);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_GATHER_COPY_WHOLE_H_
