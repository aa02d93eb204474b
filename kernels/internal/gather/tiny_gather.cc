#include "pluck/kernels/internal/gather/tiny_gather.h"

#include "pluck/kernels/internal/gather/repairing_loop.h"
#include "pluck/kernels/internal/layout/row_copier.h"
#include "pluck/kernels/internal/picks/row_prefetch.h"
#include "pluck/kernels/internal/picks/timed_prefetch.h"
#include "pluck/kernels/internal/simd/lookup_loops.h"

namespace pluck::internal {
namespace {

[[gnu::always_inline]] inline bool LookUpAll(const Context& context,
                                             PlainPicks& picks, void* out) {
  const Tuning& tuning = TuningOf(context);
  const int64_t target = TargetOf(context);
  const int64_t row_bytes = picks.row_bytes;
  const int64_t index_bytes = picks.index_bytes;
  PickRuns& runs = picks.runs;
  runs.lookahead = RowsToPrefetch(tuning, picks.data_bytes,
                                  tuning.prefetch_min_bytes, row_bytes);
  const auto copy = [&tuning, target, row_bytes, index_bytes ](
      const PickRuns& part, uint8_t* to) __attribute__((always_inline)) {
    const PickLoop loop =
        IsLaneWidth(row_bytes) && part.stride == row_bytes &&
                part.lookahead == 0
            ? GetNarrowLookupLoops(target)
                  .dense[Log2(index_bytes)][Log2(row_bytes)]
            : GetLookupLoops(target).rows[static_cast<int>(ChooseRowLoop(
                  tuning, row_bytes, StoreMode::kPlain))][0][index_bytes == 8];
    return loop(part, row_bytes, to);
  };
  return TakePicks(tuning, runs, index_bytes, row_bytes,
                   static_cast<uint8_t*>(out), copy) == runs.size();
}

// For tuples, and for indices that stopped the first loop.
[[gnu::noinline]] bool LookUpOthers(const Context& context, PlainPicks& picks,
                                    IndexMode mode, void* out) {
  if (picks.has_single_indices()) {
    const PickLoop loop =
        RepairingLoop(TargetOf(context), mode, picks.axes[0], picks.runs.stride,
                      picks.row_bytes, picks.index_bytes);
    if (loop != nullptr &&
        loop(picks.runs, picks.row_bytes, static_cast<uint8_t*>(out)) ==
            picks.runs.size()) {
      return true;
    }
  }
  return picks.WithRowNumbers(TargetOf(context), mode,
                              [&] { return LookUpAll(context, picks, out); });
}

}  // namespace

PLUCK_TINY_PATH bool CopyPlainPicks(const Context& context, PlainPicks& picks,
                                    IndexMode mode, void* out) {
  return (picks.has_single_indices() && LookUpAll(context, picks, out)) ||
         LookUpOthers(context, picks, mode, out);
}

}  // namespace pluck::internal
