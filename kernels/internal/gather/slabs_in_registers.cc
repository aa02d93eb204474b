#include "pluck/kernels/internal/gather/slabs_in_registers.h"

#include <algorithm>
#include <cstring>

#include "pluck/base/precondition.h"
#include "pluck/dispatch/tasks.h"
#include "pluck/kernels/internal/simd/register_loops.h"

namespace pluck::internal {
namespace {

// The planner allows fewer parts for wider rows, and one part for these.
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

}  // namespace

std::optional<BadIndex> PickInRegisters(int64_t target, const CopyPlan& plan,
                                        const Addressing& rows,
                                        const Picks& picks,
                                        const CopyBuffers& buffers,
                                        Region& region) {
  const int64_t row_bytes = rows.row_units();
  const int64_t out_bytes = rows.picks * row_bytes;
  const int64_t stride = rows.slabs.line().stride;
  PLUCK_PRECONDITION(row_bytes <= kWidestRow &&
                     rows.table_bytes <= kMaxRegisterBytes);
  const int log_parts = LogPartsFor(rows.table_bytes);
  const int64_t spare =
      std::max(DivideUp((kPartBytes << log_parts) - rows.table_bytes, stride),
               (kCacheLine - 1) / out_bytes);
  const int64_t slabs = std::max<int64_t>(0, region.slabs - spare);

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
           buffers.out + slab * out_bytes + first * row_bytes,
           static_cast<size_t>(out_bytes)});
      first += count;
    }
  }
  region.slab += slabs;
  region.slabs -= slabs;
  return std::nullopt;
}

}  // namespace pluck::internal
