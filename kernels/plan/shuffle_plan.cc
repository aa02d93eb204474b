#include "pluck/kernels/plan/shuffle_plan.h"

#include <algorithm>
#include <cstring>
#include <limits>

namespace pluck::internal {
namespace {

constexpr int64_t kBytes = Shuffle::kBytes;
constexpr int64_t kMostBytes = kBytes * Shuffle::kMaxVectors;

// Covers the sources of vector `v` with as few windows as can be.
bool PlanVector(absl::Span<const int64_t> sources, size_t v, Shuffle& shuffle) {
  constexpr int64_t kNone = std::numeric_limits<int64_t>::max();
  int64_t covered = 0;
  for (size_t w = 0;; ++w) {
    int64_t start = kNone;
    for (const int64_t source : sources) {
      if (source >= covered) start = std::min(start, source);
    }
    if (start == kNone) return true;
    if (w == Shuffle::kMaxWindows) return false;
    covered = start + kBytes;
    shuffle.starts[v][w] = start;
    shuffle.windows = std::max(shuffle.windows, w + 1);
    for (size_t i = 0; i < sources.size(); ++i) {
      if (sources[i] < start || sources[i] >= covered) continue;
      shuffle.patterns[v][w][i] = static_cast<uint8_t>(sources[i] - start);
    }
  }
}

// Plans a step over `group` slabs.
bool PlanStep(absl::Span<const int64_t> offsets, int64_t row_bytes,
              int64_t slab_bytes, int64_t group, Shuffle& shuffle) {
  int64_t sources[kMostBytes];
  size_t count = 0;
  for (int64_t slab = 0; slab < group; ++slab) {
    for (const int64_t offset : offsets) {
      for (int64_t byte = 0; byte < row_bytes; ++byte) {
        sources[count++] = slab * slab_bytes + offset + byte;
      }
    }
  }
  shuffle = {};
  std::memset(shuffle.patterns, Shuffle::kZero, sizeof(shuffle.patterns));
  shuffle.vectors = (count + kBytes - 1) / kBytes;
  shuffle.in_step = group * slab_bytes;
  shuffle.out_step = count;
  const absl::Span<const int64_t> all(sources, count);
  for (size_t v = 0; v < shuffle.vectors; ++v) {
    if (!PlanVector(all.subspan(v * kBytes, kBytes), v, shuffle)) return false;
  }
  // A shuffle costs about as much as copying a row.
  return shuffle.vectors * shuffle.windows <= group * offsets.size();
}

}  // namespace

int64_t ShuffleSlabs(const CopyLoops& loops, absl::Span<const int64_t> offsets,
                     int64_t row_bytes, int64_t slab_bytes, int64_t slabs,
                     const uint8_t* in, uint8_t* out) {
  // Slabs of several lines gain more from prefetching.
  constexpr int64_t kLargestSlab = 2 * kCacheLine;
  const int64_t out_bytes = static_cast<int64_t>(offsets.size()) * row_bytes;
  if (out_bytes > kMostBytes || slab_bytes > kLargestSlab) return 0;

  Shuffle shuffle;
  int64_t group = std::max<int64_t>(1, kBytes / out_bytes);
  while (!PlanStep(offsets, row_bytes, slab_bytes, group, shuffle)) {
    if (--group == 0) return 0;
  }
  // A step reads less than a vector beyond its slabs, and writes less than a
  // vector beyond their output.
  const int64_t spare = (kBytes - 1) / std::min(slab_bytes, out_bytes) + 1;
  const int64_t steps = std::max<int64_t>(0, slabs - spare) / group;
  loops.shuffle(shuffle, in, steps, out);
  return steps * group;
}

}  // namespace pluck::internal
