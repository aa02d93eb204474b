// Shares the chunks of a bitmap among tasks, so that each has as much to do.

#ifndef PLUCK_KERNELS_INTERNAL_MASKS_CHUNK_TASKS_H_
#define PLUCK_KERNELS_INTERNAL_MASKS_CHUNK_TASKS_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/internal/masks/bitmap.h"

namespace pluck::internal {

// What a pass over a bitmap costs, in bytes of memory traffic.
struct ChunkCosts {
  int64_t per_word = 0;
  int64_t per_hit = 0;

  double Of(int64_t words, int64_t hits) const {
    return static_cast<double>(words) * static_cast<double>(per_word) +
           static_cast<double>(hits) * static_cast<double>(per_hit);
  }
};

// Calls body(begin, end) for `tasks` ranges of chunks, which together hold the
// first `hits` hits.
void ForEachChunkRange(const Context& context, const Bitmap& bitmap,
                       int64_t hits, int64_t tasks, const ChunkCosts& costs,
                       absl::FunctionRef<void(int64_t, int64_t)> body);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_MASKS_CHUNK_TASKS_H_
