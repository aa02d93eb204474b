// Copies rows of up to 16 bytes straight from their indices, a group at a time.

// Rows are loaded one by one. The only instruction that helps is SSE4's load of
// a lane.
#define PLUCK_SKIPPED_TARGETS (~HWY_SSE4)
#include "pluck/dispatch/compiled_targets.h"

#include <cstring>

#include "pluck/kernels/internal/simd/lookup_loops.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/internal/simd/pluck_narrow_lookup_loops.cc"
#include "hwy/foreach_target.h"
#include "kernels/internal/simd/pluck_common-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {
namespace {

template <typename Index, size_t kRow, bool kHasBases>
size_t LookUp(const PickRuns& picks, size_t /*row_bytes*/, uint8_t* out) {
  // Copies, which no store below can alias.
  const size_t count = picks.count;
  const uint64_t limit = picks.limit;
  const int64_t stride = kHasBases ? picks.stride : kRow;
  const int64_t* const bases = picks.bases;
  const size_t ahead = picks.prefetch_bytes;
  Prefetcher next_table(picks.next_table, count / kGroup * picks.runs);
  for (size_t run = 0; run < picks.runs; ++run, out += count * kRow) {
    const uint8_t* const table =
        picks.table + picks.table_step * ptrdiff_t(run);
    const uint8_t* const first = static_cast<const uint8_t*>(picks.indices) +
                                 picks.index_step * ptrdiff_t(run);
    // Volatile, so that the index that is checked is the index that is used.
    const auto* const indices = reinterpret_cast<const volatile Index*>(first);
    const auto find_row = [&](size_t at, const uint8_t*& from) HWY_ATTR {
      const uint64_t index = indices[at];
      if (HWY_UNLIKELY(index >= limit)) return false;
      from = table + ((kHasBases ? bases[at] : 0) +
                      static_cast<int64_t>(index) * stride);
      return true;
    };
    size_t i = 0;
    for (; i + kGroup <= count; i += kGroup) {
      if (ahead != 0) {
        for (size_t at = 0; at < kGroup * sizeof(Index); at += kLine)
          PrefetchAt(Address(first) + ahead + i * sizeof(Index) + at);
        for (size_t at = 0; at < kGroup * kRow; at += kLine)
          PrefetchAt(Address(out) + ahead + i * kRow + at);
      }
      next_table.Step();
      const auto find = [&](size_t j, const uint8_t*& from)
                            HWY_ATTR { return find_row(i + j, from); };
      // The loop below finds the index that stops this one.
      if (!CopyGroup<kRow>(out + i * kRow, find)) break;
    }
    for (const uint8_t* from = nullptr; i < count; ++i) {
      if (!find_row(i, from)) return run * count + i;
      std::memcpy(out + i * kRow, from, kRow);
    }
  }
  return picks.size();
}

#define PLUCK_LOOK_UP(T, has_bases)                  \
  {                                                  \
    LookUp<T, kNarrowLookupBytes[0], has_bases>,     \
        LookUp<T, kNarrowLookupBytes[1], has_bases>, \
        LookUp<T, kNarrowLookupBytes[2], has_bases>, \
        LookUp<T, kNarrowLookupBytes[3], has_bases>, \
        LookUp<T, kNarrowLookupBytes[4], has_bases>, \
        LookUp<T, kNarrowLookupBytes[5], has_bases>  \
  }

constexpr NarrowLookupLoops kLoops = {
    {PLUCK_LOOK_UP(uint8_t, false), PLUCK_LOOK_UP(uint16_t, false),
     PLUCK_LOOK_UP(uint32_t, false), PLUCK_LOOK_UP(uint64_t, false)},
    {PLUCK_LOOK_UP(uint32_t, true), PLUCK_LOOK_UP(uint64_t, true)},
};

#undef PLUCK_LOOK_UP

}  // namespace
}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pluck::internal {
PLUCK_DEFINE_GETTER(NarrowLookupLoops)
}  // namespace pluck::internal
#endif
