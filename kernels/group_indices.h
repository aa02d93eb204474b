// GroupIndices: the positions of the keys, sorted stably by key, and where each
// group starts among them. They are the indices and the offsets that
// GatherReduce takes.
//
//   const int64_t experts[] = {2, 0, 2, 1, 0};
//   absl::StatusOr<Groups> groups = GroupIndices(context, {experts, {5}}, 4);
//   // groups->order is 1 4 3 0 2, and groups->offsets is 0 2 3 5 5.
//
// The keys are integers of any width and rank, and positions are row-major.
// There are fewer than 2^32 keys, and fewer than 2^32 groups. Each task takes 4
// bytes of scratch for each group.

#ifndef PLUCK_KERNELS_GROUP_INDICES_H_
#define PLUCK_KERNELS_GROUP_INDICES_H_

#include <cstdint>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/options.h"
#include "pluck/types/tensor.h"
#include "pluck/types/tensor_view.h"

namespace pluck {

struct Groups {
  Tensor order;    // A position for each key that is not left out.
  Tensor offsets;  // One more than there are groups.
};

absl::StatusOr<Groups> GroupIndices(const Context& context,
                                    const TensorView& keys, int64_t groups,
                                    const GroupOptions& options = {});

// The outputs are contiguous vectors, and `order` may be longer than needed.
// Returns the number of positions in it, which is also the last offset.
absl::StatusOr<int64_t> GroupIndicesInto(const Context& context,
                                         const TensorView& keys, int64_t groups,
                                         const MutableTensorView& order,
                                         const MutableTensorView& offsets,
                                         const GroupOptions& options = {});

}  // namespace pluck

#endif  // PLUCK_KERNELS_GROUP_INDICES_H_
