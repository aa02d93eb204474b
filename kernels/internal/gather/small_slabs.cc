#include "pluck/kernels/internal/gather/small_slabs.h"

#include <algorithm>
#include <cstring>
#include <limits>

#include "absl/types/span.h"
#include "pluck/base/precondition.h"
#include "pluck/kernels/internal/simd/lookup_loops.h"

namespace pluck::internal {
namespace {

constexpr int64_t kBytes = Shuffle::kBytes;
constexpr int64_t kMostBytes = kBytes * Shuffle::kMaxVectors;

// Byte i of vector `v` comes from the offset sources[i]. Covers them with as
// few windows as can be, and returns how many.
int64_t CoverVector(absl::Span<const int64_t> sources, size_t v,
                    Shuffle& shuffle) {
  constexpr int64_t kNone = std::numeric_limits<int64_t>::max();
  int64_t covered = 0;
  for (int64_t window = 0;; ++window) {
    int64_t start = kNone;
    for (const int64_t source : sources) {
      if (source >= covered) start = std::min(start, source);
    }
    if (start == kNone) return window;
    PLUCK_PRECONDITION(window < Shuffle::kMaxWindows);
    covered = start + kBytes;
    shuffle.starts[v][window] = start;
    for (size_t i = 0; i < sources.size(); ++i) {
      if (sources[i] < start || sources[i] >= covered) continue;
      shuffle.patterns[v][window][i] = static_cast<uint8_t>(sources[i] - start);
    }
  }
}

// Makes the patterns for a step over `slabs` slabs, and returns the most
// windows that a vector needs.
int64_t MakePatterns(const Addressing& rows, const int64_t* offsets,
                     int64_t slabs, Shuffle& shuffle) {
  PLUCK_PRECONDITION(slabs * rows.picks * rows.row_units() <= kMostBytes);
  int64_t sources[kMostBytes];
  size_t count = 0;
  for (int64_t slab = 0; slab < slabs; ++slab) {
    for (int64_t pick = 0; pick < rows.picks; ++pick) {
      for (int64_t byte = 0; byte < rows.row_units(); ++byte) {
        sources[count++] =
            slab * rows.slabs.line().stride + offsets[pick] + byte;
      }
    }
  }
  std::memset(shuffle.patterns, Shuffle::kZero, sizeof(shuffle.patterns));
  shuffle.vectors = (count + kBytes - 1) / kBytes;
  shuffle.in_step = slabs * rows.slabs.line().stride;
  shuffle.out_step = count;
  const absl::Span<const int64_t> all(sources, count);
  int64_t windows = 0;
  for (size_t v = 0; v < shuffle.vectors; ++v) {
    windows = std::max(
        windows, CoverVector(all.subspan(v * kBytes, kBytes), v, shuffle));
  }
  return windows;
}

}  // namespace

std::optional<BadIndex> ShuffleRegion(int64_t target, const CopyPlan& plan,
                                      const Addressing& rows,
                                      const Picks& picks,
                                      const CopyBuffers& buffers,
                                      Region& region) {
  PLUCK_BLOCK(block, rows.picks);
  if (auto bad = picks.Resolve(0, rows.picks, block)) return bad;
  Shuffle shuffle = {};
  const int64_t windows =
      MakePatterns(rows, block.offsets, plan.group_slabs, shuffle);
  // A step reads less than a vector beyond its slabs, and writes less than a
  // vector beyond their output.
  const int64_t out_bytes = rows.picks * rows.row_units();
  const int64_t spare =
      (kBytes - 1) / std::min(rows.slabs.line().stride, out_bytes) + 1;
  const int64_t steps =
      std::max<int64_t>(0, region.slabs - spare) / plan.group_slabs;
  GetLookupLoops(target).shuffle[windows - 1][shuffle.vectors == 1](
      shuffle, buffers.data + region.slab * rows.slabs.line().stride, steps,
      buffers.out + region.slab * out_bytes);
  region.slab += steps * plan.group_slabs;
  region.slabs -= steps * plan.group_slabs;
  return std::nullopt;
}

}  // namespace pluck::internal
