// Picks from small tables with no list of offsets.

// Rows are loaded one by one. The only instruction that helps is SSE4's load of
// a lane.
#define PLUCK_SKIPPED_TARGETS (~HWY_SSE4)
#include "pluck/dispatch/compiled_targets.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <type_traits>

#include "pluck/kernels/internal/simd/lookup_loops.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/internal/simd/pluck_lookup_loops.cc"
#include "hwy/foreach_target.h"
#include "kernels/internal/simd/pluck_common-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {
namespace {

// Copies rows from number `i` on, until an index is outside [0, limit). With a
// signed Index, `wrap` is first added to those that are negative.
template <typename Index, size_t kRow, LookupForm kForm>
HWY_INLINE LookupEnd LookUpFrom(const Lookup& l, size_t i, uint64_t limit,
                                uint64_t wrap, Prefetcher& next_table) {
  // Volatile, so that the index that is checked is the index that is used.
  const auto* const indices = static_cast<const volatile Index*>(l.indices);
  uint64_t value = 0;
  const auto find_row = [&](size_t at, const uint8_t*& from) HWY_ATTR {
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): int8 is a number here.
    value = static_cast<uint64_t>(indices[at]);
    uint64_t index = value;
    if constexpr (std::is_signed_v<Index>) {
      index += wrap & static_cast<uint64_t>(static_cast<int64_t>(value) >> 63);
    }
    if (HWY_UNLIKELY(index >= limit)) return false;
    const int64_t stride = kForm == LookupForm::kDense ? kRow : l.stride;
    const int64_t base = kForm == LookupForm::kBased ? l.bases[at] : 0;
    from = l.table + (base + static_cast<int64_t>(index) * stride);
    return true;
  };
  const uintptr_t next_indices = Address(l.indices) + l.prefetch_bytes;
  const uintptr_t next_out = Address(l.out) + l.prefetch_bytes;
  for (; i + kGroup <= l.count; i += kGroup) {
    for (size_t at = 0; at < kGroup * sizeof(Index); at += kLine)
      PrefetchAt(next_indices + i * sizeof(Index) + at);
    for (size_t at = 0; at < kGroup * kRow; at += kLine)
      PrefetchAt(next_out + i * kRow + at);
    next_table.Step();
    const auto find = [&](size_t j, const uint8_t*& from)
                          HWY_ATTR { return find_row(i + j, from); };
    if (!CopyGroup<kRow>(l.out + i * kRow, find))
      break;  // The loop below finds the bad index.
  }
  for (const uint8_t* from = nullptr; i < l.count && find_row(i, from); ++i) {
    std::memcpy(l.out + i * kRow, from, kRow);
  }
  return {i, value};
}

// The fast path reads indices as unsigned, so one comparison checks each. From
// the first negative one on, the slow path takes over.
template <typename Signed, size_t kRow, LookupForm kForm>
LookupEnd LookUp(const Lookup& lookup) {
  const Lookup l = lookup;  // No store below can alias this.
  const auto rows = static_cast<uint64_t>(l.table_rows);
  constexpr uint64_t kFirstNegative =
      uint64_t{std::numeric_limits<Signed>::max()} + 1;
  Prefetcher next_table(l.next_table, l.count / kGroup);
  const LookupEnd end = LookUpFrom<std::make_unsigned_t<Signed>, kRow, kForm>(
      l, 0, l.is_signed ? std::min(rows, kFirstNegative) : rows, 0, next_table);
  if (end.position == l.count || !l.is_signed) return end;
  return LookUpFrom<Signed, kRow, kForm>(l, end.position, rows, rows,
                                         next_table);
}

// Clipping and wrapping are branchless, because out-of-range indices come at
// random.
template <typename Index, size_t kRow, LookupForm kForm>
LookupEnd LookUpRepaired(const Lookup& lookup) {
  PLUCK_PRECONDITION(lookup.is_signed && lookup.table_rows > 0);
  const Lookup l = lookup;  // No store below can alias this.
  const int64_t rows = l.table_rows;
  const auto* const indices = static_cast<const volatile Index*>(l.indices);
  // False for an index that must wrap more than once.
  const auto find_row = [&](int64_t index, const uint8_t*& from) HWY_ATTR {
    if constexpr (kForm == LookupForm::kClipped) {
      index = std::min(index & ~(index >> 63), rows - 1);
    } else {
      const auto once = static_cast<uint64_t>(index + (rows & index >> 63));
      const uint64_t inside = std::min(once, once - rows);
      if (HWY_UNLIKELY(inside >= static_cast<uint64_t>(rows))) return false;
      index = static_cast<int64_t>(inside);
    }
    from = l.table + index * kRow;
    return true;
  };
  Prefetcher next_table(l.next_table, l.count / kGroup);
  for (size_t i = 0; i < l.count; i += kGroup) {
    next_table.Step();
    const auto find = [&](size_t j, const uint8_t*& from)
                          HWY_ATTR { return find_row(indices[i + j], from); };
    if (i + kGroup <= l.count && CopyGroup<kRow>(l.out + i * kRow, find))
      continue;
    for (size_t j = i; j < std::min(i + kGroup, l.count); ++j) {
      const int64_t index = indices[j];
      const uint8_t* from = l.table;
      if (!find_row(index, from)) find_row(index % rows, from);
      std::memcpy(l.out + j * kRow, from, kRow);
    }
  }
  return {l.count, 0};
}

#define PLUCK_LOOK_UP(T, form)                                                \
  {                                                                           \
    LookUp<T, kLookupRowBytes[0], form>, LookUp<T, kLookupRowBytes[1], form>, \
        LookUp<T, kLookupRowBytes[2], form>,                                  \
        LookUp<T, kLookupRowBytes[3], form>,                                  \
        LookUp<T, kLookupRowBytes[4], form>,                                  \
        LookUp<T, kLookupRowBytes[5], form>                                   \
  }

#define PLUCK_REPAIRED(T, form)                                \
  {                                                            \
    LookUpRepaired<T, 1, form>, LookUpRepaired<T, 2, form>,    \
        LookUpRepaired<T, 4, form>, LookUpRepaired<T, 8, form> \
  }

constexpr LookupLoops kLoops = {
    {PLUCK_LOOK_UP(int8_t, LookupForm::kDense),
     PLUCK_LOOK_UP(int16_t, LookupForm::kDense),
     PLUCK_LOOK_UP(int32_t, LookupForm::kDense),
     PLUCK_LOOK_UP(int64_t, LookupForm::kDense)},
    {{PLUCK_LOOK_UP(int32_t, LookupForm::kStrided),
      PLUCK_LOOK_UP(int64_t, LookupForm::kStrided)},
     {PLUCK_LOOK_UP(int32_t, LookupForm::kBased),
      PLUCK_LOOK_UP(int64_t, LookupForm::kBased)}},
    {{PLUCK_REPAIRED(int32_t, LookupForm::kClipped),
      PLUCK_REPAIRED(int64_t, LookupForm::kClipped)},
     {PLUCK_REPAIRED(int32_t, LookupForm::kWrapped),
      PLUCK_REPAIRED(int64_t, LookupForm::kWrapped)}},
};

#undef PLUCK_LOOK_UP
#undef PLUCK_REPAIRED

}  // namespace
}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pluck::internal {
PLUCK_DEFINE_GETTER(LookupLoops)
}  // namespace pluck::internal
#endif
