// Numbers keys by sorting them. The keys are first cut by their top bits into
// buckets that a cache can hold, and tasks then sort whole buckets.

#ifndef PLUCK_KERNELS_INTERNAL_GROUPS_NUMBER_BY_SORTING_H_
#define PLUCK_KERNELS_INTERNAL_GROUPS_NUMBER_BY_SORTING_H_

#include <cstdint>

#include "absl/status/status.h"
#include "pluck/kernels/internal/groups/key_reader.h"
#include "pluck/kernels/internal/groups/numbered_keys.h"

namespace pluck::internal {

// `out` has its room for the numbers. Fails only if there is no memory.
absl::Status NumberBySorting(const Context& context, int64_t tasks,
                             const KeyReader& keys, NumberedKeys& out);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_GROUPS_NUMBER_BY_SORTING_H_
