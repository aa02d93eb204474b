#include "pluck/kernels/internal/gather/look_up.h"

#include <algorithm>
#include <iterator>

#include "pluck/base/precondition.h"
#include "pluck/kernels/internal/picks/table_prefetch.h"
#include "pluck/kernels/internal/picks/traversal.h"
#include "pluck/kernels/internal/simd/lookup_loops.h"
#include "pluck/kernels/internal/simd/register_loops.h"

namespace pluck::internal {
namespace {

using LookupLoop = LookupEnd (*)(const Lookup&);

LookupLoop LookupLoopFor(int64_t target, LookupForm form, int64_t index_bytes,
                         int64_t row_bytes) {
  const int64_t size = std::find(std::begin(kLookupRowBytes),
                                 std::end(kLookupRowBytes), row_bytes) -
                       kLookupRowBytes;
  PLUCK_PRECONDITION(size < kLookupSizes);
  const LookupLoops& loops = GetLookupLoops(target);
  if (form == LookupForm::kDense) return loops.look_up[Log2(index_bytes)][size];
  PLUCK_PRECONDITION(index_bytes >= 4 &&
                     (form < LookupForm::kClipped || row_bytes <= 8));
  if (form >= LookupForm::kClipped) {
    return loops
        .look_up_repaired[form == LookupForm::kWrapped][index_bytes == 8][size];
  }
  return loops
      .look_up_strided[form == LookupForm::kBased][index_bytes == 8][size];
}

// The same as loop(whole), but the output is streamed from a small buffer.
[[gnu::noinline]] LookupEnd LookUpByStage(const CopyLoops& copy_loops,
                                          LookupLoop loop, const Lookup& whole,
                                          size_t index_bytes,
                                          size_t row_bytes) {
  alignas(kCacheLine) uint8_t stage[kStageBytes];
  // Whole cache lines, whatever the size of a row.
  const size_t step = kStageBytes / 4 / row_bytes / kCacheLine * kCacheLine;
  Lookup part = whole;
  part.out = stage;
  part.next_table = {};
  for (size_t done = 0; done < whole.count; done += step) {
    part.indices =
        static_cast<const uint8_t*>(whole.indices) + done * index_bytes;
    if (whole.bases != nullptr) part.bases = whole.bases + done;
    part.count = std::min(step, whole.count - done);
    const LookupEnd end = loop(part);
    if (end.position < part.count) return {done + end.position, end.bad_index};
    copy_loops.stream_bytes(stage, part.count * row_bytes,
                            whole.out + done * row_bytes);
  }
  return {whole.count, 0};
}

// The same as loop(whole), for 8-bit indices and a table that fits in
// registers. `loop` handles the last partial vector, and everything from the
// first vector with a negative or bad index.
LookupEnd LookUpByPlanes(int64_t target, LookupLoop loop, const Lookup& whole,
                         int64_t row_bytes) {
  const int log_parts = LogPartsFor(whole.table_rows);
  const int64_t plane = kPartBytes << log_parts;
  PLUCK_PRECONDITION(row_bytes * plane <= kMaxRegisterBytes);
  uint8_t planes[kMaxRegisterBytes] = {};
  for (int64_t byte = 0; byte < row_bytes; ++byte) {
    for (int64_t row = 0; row < whole.table_rows; ++row) {
      planes[byte * plane + row] = whole.table[row * row_bytes + byte];
    }
  }
  const int64_t last_row =
      std::min<int64_t>(whole.table_rows - 1, whole.is_signed ? 127 : 255);
  const auto* const indices = static_cast<const uint8_t*>(whole.indices);
  const size_t done =
      GetRegisterLoops(target).by_planes[Log2(row_bytes)][log_parts](
          {planes, static_cast<uint8_t>(last_row), indices, whole.count,
           whole.out});
  Lookup rest = whole;
  rest.indices = indices + done;
  rest.count -= done;
  rest.out += done * row_bytes;
  const LookupEnd end = loop(rest);
  return {done + end.position, end.bad_index};
}

// Stops at the first bad index, and returns it.
std::optional<BadIndex> LookUpRegion(int64_t target, const CopyPlan& plan,
                                     const Addressing& rows,
                                     const IndexPicks& picks,
                                     const CopyBuffers& buffers,
                                     const Region& region) {
  const int64_t row_bytes = rows.row_units();
  const LookupLoop loop =
      LookupLoopFor(target, plan.lookup, picks.index_bytes(), row_bytes);
  const TablePrefetch tables(plan, rows, buffers.data);
  std::optional<BadIndex> bad;
  for (int64_t slab = region.slab; slab < region.slab + region.slabs && !bad;
       ++slab) {
    const uint8_t* const data = buffers.data + rows.slabs.Offset(slab);
    const auto look_up = [&](int64_t base, const int64_t* bases, int64_t done,
                             int64_t length) {
      const int64_t pick = region.first + done;
      const int64_t out_row = slab * rows.picks + pick;
      const Lookup lookup = {data + base,
                             picks.axis().size,
                             picks.IndexAt(pick),
                             picks.is_signed(),
                             static_cast<size_t>(length),
                             buffers.out + out_row * row_bytes,
                             static_cast<size_t>(plan.prefetch_lookup_bytes),
                             tables.During(out_row, length),
                             picks.axis().stride,
                             bases};
      const LookupEnd end =
          plan.table_in_registers
              ? LookUpByPlanes(target, loop, lookup, row_bytes)
          : plan.row.stores == StoreMode::kPlain
              ? loop(lookup)
              : LookUpByStage(GetCopyLoops(target), loop, lookup,
                              picks.index_bytes(), row_bytes);
      if (end.position == lookup.count) return true;
      bad = BadIndex{pick + static_cast<int64_t>(end.position),
                     picks.is_signed()
                         ? absl::int128(static_cast<int64_t>(end.bad_index))
                         : absl::int128(end.bad_index)};
      return false;
    };
    const int64_t count = region.last - region.first;
    if (plan.lookup == LookupForm::kBased) {
      const OffsetPattern& pattern = picks.base_pattern();
      pattern.ForEachRun(
          region.first, count,
          [&](int64_t base, int64_t start, int64_t done, int64_t length) {
            if (!bad) look_up(base, pattern.offsets() + start, done, length);
          });
    } else {
      // All the picks in one line of the bases have the same base.
      picks.bases().ForEachLine(
          region.first, count, [&](int64_t base, int64_t done, int64_t length) {
            return look_up(base, nullptr, done, length);
          });
    }
  }
  return bad;
}

}  // namespace

void RunLookUp(const Context& context, const CopyPlan& plan,
               const Addressing& rows, const IndexPicks& picks,
               const CopyBuffers& buffers, RowRange range,
               FirstBadIndex& first_bad) {
  RunCopyTasks(context, plan, range.first, range.last, first_bad,
               [&](int64_t begin, int64_t end) {
                 return ForEachRegion(
                     rows, begin, end, [&](const Region& region) {
                       return LookUpRegion(TargetOf(context), plan, rows, picks,
                                           buffers, region);
                     });
               });
}

}  // namespace pluck::internal
