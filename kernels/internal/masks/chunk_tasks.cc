#include "pluck/kernels/internal/masks/chunk_tasks.h"

#include <algorithm>

#include "pluck/dispatch/tasks.h"

namespace pluck::internal {

void ForEachChunkRange(const Context& context, const Bitmap& bitmap,
                       int64_t hits, int64_t tasks, const ChunkCosts& costs,
                       absl::FunctionRef<void(int64_t, int64_t)> body) {
  if (hits == 0) return;
  const int64_t chunks = bitmap.ChunkOf(hits - 1) + 1;
  if (tasks == 1) return body(0, chunks);
  const int64_t* const counts = bitmap.hits_before;
  const auto cost_before = [&](int64_t chunk) {
    return costs.Of(bitmap.FirstWord(chunk), counts[chunk]);
  };
  const auto first_chunk = [&](int64_t task) {
    if (task == tasks) return chunks;
    const double due = cost_before(chunks) * static_cast<double>(task) /
                       static_cast<double>(tasks);
    const auto is_early = [&](const int64_t& count) {
      return cost_before(&count - counts) < due;
    };
    return std::partition_point(counts, counts + chunks, is_early) - counts;
  };
  ForEachRange(context, tasks, tasks, 1, [&](int64_t begin, int64_t end) {
    body(first_chunk(begin), first_chunk(end));
  });
}

}  // namespace pluck::internal
