// Chooses how to number keys, and does so by a bitmap or by hashing.

#ifndef PLUCK_KERNELS_INTERNAL_GROUPS_NUMBER_KEYS_H_
#define PLUCK_KERNELS_INTERNAL_GROUPS_NUMBER_KEYS_H_

#include "absl/status/status.h"
#include "pluck/dispatch/tasks.h"
#include "pluck/kernels/internal/groups/key_reader.h"
#include "pluck/kernels/internal/groups/numbered_keys.h"

namespace pluck::internal {

// The way depends on the keys, and on whether the caller wants them sorted.
// Fails only if there is no memory.
absl::Status NumberKeys(const Context& context, const Resources& resources,
                        const KeyReader& keys, bool wants_sorted,
                        NumberedKeys& out);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_GROUPS_NUMBER_KEYS_H_
