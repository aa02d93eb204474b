#include "pluck/kernels/internal/gather/small_slabs.h"

#include <algorithm>
#include <cstring>
#include <limits>

#include "absl/types/span.h"
#include "pluck/base/precondition.h"
#include "pluck/dispatch/tasks.h"
#include "pluck/kernels/internal/simd/register_loops.h"

namespace pluck::internal {
namespace {

constexpr int64_t kBytes = Shuffle::kBytes;
constexpr int64_t kMostBytes = kBytes * Shuffle::kMaxVectors;

// Byte i of vector `v` comes from the offset sources[i]. Covers those offsets
// with the fewest windows, and returns the number of windows.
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

// Shuffles several slabs at a time into one vector. Sets `slabs` to how many of
// the region's it copied.
std::optional<BadIndex> ShuffleSlabs(int64_t target, const CopyPlan& plan,
                                     const Addressing& rows, const Picks& picks,
                                     const CopyBuffers& buffers,
                                     const Region& region, int64_t& slabs) {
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
  GetRegisterLoops(target).shuffle[windows - 1][shuffle.vectors == 1](
      shuffle, buffers.data + region.slab * rows.slabs.line().stride, steps,
      buffers.out + region.slab * out_bytes);
  slabs = steps * plan.group_slabs;
  return std::nullopt;
}

// The widest row that the planner sends here. It allows fewer parts as rows get
// wider, and only one part at this width.
constexpr int64_t kWidestRow = kMaxParts;

// Lists the bytes of each row: its offset, plus 0, 1, 2... No sum passes 255.
void MakePattern(const int64_t* offsets, int64_t count, int64_t row_bytes,
                 uint8_t* pattern) {
  constexpr uint64_t kEachByte = 0x0101'0101'0101'0101;
  for (int64_t i = 0; i < count; ++i, pattern += row_bytes) {
    // Bytes beyond the row may carry into each other, and are overwritten.
    const uint64_t bytes[] = {offsets[i] * kEachByte + 0x0706'0504'0302'0100,
                              offsets[i] * kEachByte + 0x0F0E'0D0C'0B0A'0908};
    static_assert(sizeof(bytes) == kWidestRow);
    std::memcpy(pattern, &bytes[0], 8);
    if (row_bytes > 8) std::memcpy(pattern + 8, &bytes[1], 8);
  }
}

// Turns the picks into a pattern of bytes, and looks that up in each slab. Sets
// `slabs` as ShuffleSlabs does.
std::optional<BadIndex> PickByPattern(int64_t target, const CopyPlan& plan,
                                      const Addressing& rows,
                                      const Picks& picks,
                                      const CopyBuffers& buffers,
                                      const Region& region, int64_t& slabs) {
  const int64_t row_bytes = rows.row_units();
  const int64_t out_bytes = rows.picks * row_bytes;
  const int64_t stride = rows.slabs.line().stride;
  PLUCK_PRECONDITION(row_bytes <= kWidestRow &&
                     rows.table_bytes <= kMaxRegisterBytes);
  const int64_t out_stride = buffers.layout != nullptr
                                 ? buffers.layout->rows.dim(0).stride
                                 : out_bytes;
  const int log_parts = LogPartsFor(rows.table_bytes);
  const int64_t spare =
      std::max(DivideUp((kPartBytes << log_parts) - rows.table_bytes, stride),
               (kCacheLine - 1) / out_bytes);
  slabs = std::max<int64_t>(0, region.slabs - spare);

  // Blocks of even size, so that none is shorter than a vector unless it is the
  // only one. The loop then writes past a slab's output only into the next
  // slab's.
  static_assert(kMaxBlockRows / 2 >= kCacheLine);
  const int64_t blocks = DivideUp(rows.picks, kMaxBlockRows);
  const int64_t tile = blocks == 1 ? slabs : plan.tile_slabs;
  const int64_t most = std::min(rows.picks, kMaxBlockRows);
  PLUCK_BLOCK(block, most);
  PLUCK_STACK_ARRAY(uint8_t, pattern, most * row_bytes);
  std::memset(pattern, 0, kCacheLine);
  for (int64_t done = 0; done < slabs; done += tile) {
    const int64_t slab = region.slab + done;
    for (int64_t b = 0, first = 0; b < blocks; ++b) {
      const int64_t count = (rows.picks - first) / (blocks - b);
      if (auto bad = picks.Resolve(first, count, block)) return bad;
      MakePattern(block.offsets, count, row_bytes, pattern);
      GetRegisterLoops(target).by_pattern[log_parts](
          {buffers.data + slab * stride, static_cast<size_t>(stride),
           static_cast<size_t>(std::min(tile, slabs - done)), pattern,
           static_cast<size_t>(count * row_bytes),
           buffers.RowAt(slab * rows.picks + first, row_bytes), out_stride});
      first += count;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<BadIndex> CopySmallSlabs(int64_t target, const CopyPlan& plan,
                                       const Addressing& rows,
                                       const Picks& picks,
                                       const CopyBuffers& buffers,
                                       Region& region) {
  int64_t slabs = 0;
  const std::optional<BadIndex> bad =
      (plan.shuffles ? ShuffleSlabs : PickByPattern)(target, plan, rows, picks,
                                                     buffers, region, slabs);
  region.slab += slabs;
  region.slabs -= slabs;
  return bad;
}

}  // namespace pluck::internal
