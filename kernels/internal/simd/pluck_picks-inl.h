// The loop over PickRuns that gathers and scatters share. Highway includes it
// once for each target.

#if defined(PLUCK_KERNELS_INTERNAL_SIMD_PICKS_INL_H_) == \
    defined(HWY_TARGET_TOGGLE)
#ifdef PLUCK_KERNELS_INTERNAL_SIMD_PICKS_INL_H_
#undef PLUCK_KERNELS_INTERNAL_SIMD_PICKS_INL_H_
#else
#define PLUCK_KERNELS_INTERNAL_SIMD_PICKS_INL_H_
#endif

#include <type_traits>

#include "kernels/internal/simd/pluck_common-inl.h"
#include "pluck/kernels/internal/simd/pick_runs.h"

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {

// A PickLoop.
//
// Rows::Take<kPrefetch>(row, value, bytes, ahead) handles a pair, and if
// kPrefetch also prefetches the row at `ahead`. Rows::kBytes is the size of a
// row, or 0 if it varies. Rows::kUnroll pairs are handled in each iteration.
// If Rows::kTakesGaps, the values may have gaps. kStride is the table's stride,
// or 0 if it varies.
template <typename Index, class Rows, size_t kStride = 0>
HWY_FLATTEN size_t ForEachPick(const PickRuns& picks, size_t row_bytes,
                               uint8_t* values) {
  PLUCK_PRECONDITION(kStride == 0 || picks.stride == kStride);
  static_assert(std::is_unsigned_v<Index>);
  constexpr size_t kUnroll = Rows::kUnroll;
  const size_t bytes = Rows::kBytes != 0 ? Rows::kBytes : row_bytes;
  const ptrdiff_t step = bytes + (Rows::kTakesGaps ? picks.value_gap : 0);
  const int64_t stride = kStride != 0 ? kStride : picks.stride;
  const uint64_t limit = picks.limit;
  const size_t count = picks.count;
  const size_t lookahead = picks.lookahead;
  const size_t known = count + picks.later;
  const bool is_short = count < kUnroll && lookahead == 0;
  for (size_t run = 0; run < picks.runs; ++run) {
    auto* const table =
        const_cast<uint8_t*>(picks.table) + picks.table_step * ptrdiff_t(run);
    // Volatile, so that the index that is checked is the index that is used.
    const auto* const first = reinterpret_cast<const volatile Index*>(
        static_cast<const uint8_t*>(picks.indices) +
        picks.index_step * ptrdiff_t(run));
    const volatile Index* next = first;
    const auto take = [&](auto prefetch, size_t i) HWY_ATTR {
      const uint64_t index = next[i];
      if (HWY_UNLIKELY(index >= limit)) return false;
      // The index ahead is not checked, so this sum may wrap.
      const uintptr_t ahead =
          prefetch ? Address(table) + uint64_t{next[i + lookahead]} * stride
                   : 0;
      Rows::template Take<prefetch>(
          table + static_cast<int64_t>(index) * stride,
          values + static_cast<ptrdiff_t>(i) * step, bytes, ahead);
      return true;
    };
    // Takes whole groups of the next `most` picks.
    const auto take_groups = [&](auto prefetch, auto group,
                                 size_t most) HWY_ATTR {
      for (const volatile Index* const end = next + (most - most % group);
           next != end;
           next += group, values += static_cast<ptrdiff_t>(group) * step) {
        constexpr size_t kPicks = decltype(group)::value;
        HWY_UNROLL(8)
        for (size_t i = 0; i < kPicks; ++i) {
          if (HWY_UNLIKELY(!take(prefetch, i))) {
            next += i;
            return false;
          }
        }
      }
      return true;
    };
    using One = std::integral_constant<size_t, 1>;
    using Group = std::integral_constant<size_t, kUnroll>;
    const auto rest = [&] { return count - (next - first); };
    const bool is_done =
        (is_short ||
         ((lookahead == 0 || known <= lookahead ||
           take_groups(std::true_type(), Group(),
                       HWY_MIN(count, known - lookahead))) &&
          (kUnroll == 1 || take_groups(std::false_type(), Group(), rest())))) &&
        take_groups(std::false_type(), One(), rest());
    if (!is_done) return run * count + (next - first);
    if (Rows::kTakesGaps) values += picks.run_gap;
  }
  return picks.size();
}

}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_PICKS_INL_H_
