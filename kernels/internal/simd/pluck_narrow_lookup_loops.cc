// Copies rows of up to 16 bytes straight from their indices, a group at a time.

// Rows are loaded one by one. The only instruction that helps is SSE4's load of
// a lane.
#define PLUCK_SKIPPED_TARGETS (~HWY_SSE4)
#include "pluck/dispatch/compiled_targets.h"

#include <algorithm>
#include <cstring>
#include <type_traits>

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

// These take no branch, because indices outside the axis come at random. An
// index that they cannot bring inside stays outside.
template <Repair kRepair, typename Index>
HWY_INLINE uint64_t Repaired(Index given, uint64_t rows) {
  if constexpr (kRepair == Repair::kNone) {
    return given;
  } else {
    const int64_t index = static_cast<std::make_signed_t<Index>>(given);
    if (kRepair == Repair::kClip)
      return std::min<uint64_t>(index & ~(index >> 63), rows - 1);
    const uint64_t once = index + (rows & index >> 63);
    return kRepair == Repair::kWrap ? std::min(once, once - rows) : once;
  }
}

template <typename Index, size_t kRow, bool kHasBases,
          Repair kRepair = Repair::kNone>
HWY_FLATTEN size_t LookUp(const PickRuns& picks, size_t /*row_bytes*/,
                          uint8_t* out) {
  // Copies, which no store below can alias.
  const size_t count = picks.count;
  const size_t runs = picks.runs;
  const uint64_t limit = picks.limit;
  const int64_t stride = kHasBases ? picks.stride : kRow;
  const int64_t* const bases = picks.bases;
  const uint8_t* table = picks.table;
  const auto* indices = static_cast<const uint8_t*>(picks.indices);
  const auto find_row = [&](size_t at, const uint8_t*& from) HWY_ATTR {
    // Volatile, so that the index that is checked is the index that is used.
    const uint64_t index = Repaired<kRepair, Index>(
        reinterpret_cast<const volatile Index*>(indices)[at], limit);
    if (kRepair != Repair::kClip && HWY_UNLIKELY(index >= limit)) return false;
    from = table +
           ((kHasBases ? bases[at] : 0) + static_cast<int64_t>(index) * stride);
    return true;
  };
  // It starts at pick `i` of a run, and returns where it stopped.
  const auto copy_singly = [&](size_t i) HWY_ATTR {
    for (const uint8_t* from = nullptr; i < count && find_row(i, from); ++i)
      std::memcpy(out + i * kRow, from, kRow);
    return i;
  };
  const auto for_each_run = [&](const auto& copy) HWY_ATTR {
    for (size_t run = 0;;) {
      const size_t done = copy();
      if (HWY_UNLIKELY(done < count) || ++run == runs)
        return done < count ? run * count + done : runs * count;
      table += picks.table_step;
      indices += picks.index_step;
      out += static_cast<ptrdiff_t>(count * kRow) + picks.run_gap;
    }
  };
  if (count < kGroup)
    return for_each_run([&]() HWY_ATTR { return copy_singly(0); });

  const size_t ahead = picks.prefetch_bytes;
  Prefetcher next_table(picks.next_table, count / kGroup * runs);
  return for_each_run([&]() HWY_ATTR {
    size_t i = 0;
    for (; i + kGroup <= count; i += kGroup) {
      if (ahead != 0) {
        for (size_t at = 0; at < kGroup * sizeof(Index); at += kLine)
          PrefetchAt(Address(indices) + ahead + i * sizeof(Index) + at);
        for (size_t at = 0; at < kGroup * kRow; at += kLine)
          PrefetchAt(Address(out) + ahead + i * kRow + at);
      }
      next_table.Step();
      const auto find = [&](size_t j, const uint8_t*& from)
                            HWY_ATTR { return find_row(i + j, from); };
      if (!CopyGroup<kRow>(out + i * kRow, find)) break;
    }
    return copy_singly(i);
  });
}

#define PLUCK_REPAIRING_FOR(T, repair)                           \
  {                                                              \
    LookUp<T, 1, false, repair>, LookUp<T, 2, false, repair>,    \
        LookUp<T, 4, false, repair>, LookUp<T, 8, false, repair> \
  }
#define PLUCK_REPAIRING(repair)               \
  {                                           \
    PLUCK_REPAIRING_FOR(uint32_t, repair),    \
        PLUCK_REPAIRING_FOR(uint64_t, repair) \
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
    {PLUCK_REPAIRING(Repair::kFromEnd), PLUCK_REPAIRING(Repair::kClip),
     PLUCK_REPAIRING(Repair::kWrap)},
};

#undef PLUCK_LOOK_UP
#undef PLUCK_REPAIRING
#undef PLUCK_REPAIRING_FOR

}  // namespace
}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pluck::internal {
PLUCK_DEFINE_GETTER(NarrowLookupLoops)
}  // namespace pluck::internal
#endif
