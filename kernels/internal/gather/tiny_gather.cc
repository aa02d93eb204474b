#include "pluck/kernels/internal/gather/tiny_gather.h"

#include <algorithm>

#include "pluck/kernels/internal/gather/repairing_loop.h"
#include "pluck/kernels/internal/layout/conversion.h"
#include "pluck/kernels/internal/layout/float_mode.h"
#include "pluck/kernels/internal/layout/row_copier.h"
#include "pluck/kernels/internal/layout/row_layout.h"
#include "pluck/kernels/internal/picks/row_prefetch.h"
#include "pluck/kernels/internal/picks/timed_prefetch.h"
#include "pluck/kernels/internal/simd/lookup_loops.h"

namespace pluck::internal {
namespace {

// Returns how many picks it has copied. The conversion may be null.
[[gnu::always_inline]] inline size_t LookUp(const Context& context,
                                            PlainPicks& picks,
                                            const Conversion* conversion,
                                            void* out) {
  const Tuning& tuning = TuningOf(context);
  const int64_t target = TargetOf(context);
  const int64_t row_bytes = picks.row_bytes;
  const int64_t index_bytes = picks.index_bytes;
  PickRuns& runs = picks.runs;
  runs.lookahead = RowsToPrefetch(tuning, picks.data_bytes,
                                  tuning.prefetch_min_bytes, row_bytes);
  const auto copy = [&tuning, target, row_bytes, index_bytes, conversion ](
      const PickRuns& part, uint8_t* to) __attribute__((always_inline)) {
    if (conversion != nullptr)
      return conversion->gather[index_bytes == 8](part, row_bytes, to);
    const PickLoop loop =
        IsLaneWidth(row_bytes) && part.stride == row_bytes &&
                part.value_gap == 0 && part.lookahead == 0
            ? GetNarrowLookupLoops(target)
                  .dense[Log2(index_bytes)][Log2(row_bytes)]
            : GetLookupLoops(target).rows[static_cast<int>(ChooseRowLoop(
                  tuning, row_bytes, StoreMode::kPlain))][0][index_bytes == 8];
    return loop(part, row_bytes, to);
  };
  return TakePicks(tuning, runs, index_bytes, row_bytes,
                   static_cast<uint8_t*>(out), copy);
}

// Copies the picks by their row numbers. One long run is taken a block at a
// time.
bool LookUpNumbers(const Context& context, const PlainPicks& picks,
                   IndexMode mode, const Conversion* conversion, uint8_t* out) {
  const size_t count = picks.runs.count;
  const size_t step = picks.runs.runs == 1 ? kMaxBlockRows : count;
  for (size_t done = 0; done < count; done += step) {
    PlainPicks part = picks;
    part.runs.indices = static_cast<const uint8_t*>(picks.runs.indices) +
                        done * picks.axes.size() * picks.index_bytes;
    part.runs.count = std::min(step, count - done);
    if (!part.WithRowNumbers(TargetOf(context), mode, [&] {
          return LookUp(context, part, conversion,
                        out + picks.OffsetOfValue(0, done)) == part.runs.size();
        })) {
      return false;
    }
  }
  return true;
}

// For tuples, and for indices that stopped the first loop after `done` picks.
[[gnu::noinline]] bool LookUpRest(const Context& context, PlainPicks picks,
                                  size_t done, IndexMode mode,
                                  const Conversion* conversion, uint8_t* out) {
  // Of several runs, the one that stopped is begun again.
  PickRuns& runs = picks.runs;
  const size_t whole_runs = done / runs.count;
  runs.runs -= whole_runs;
  runs.table += static_cast<int64_t>(whole_runs) * runs.table_step;
  const size_t skipped = runs.runs == 1 ? done % runs.count : 0;
  runs.indices = static_cast<const uint8_t*>(runs.indices) +
                 whole_runs * runs.index_step + skipped * picks.index_bytes;
  out += picks.OffsetOfValue(whole_runs, skipped);
  runs.count -= skipped;
  if (picks.has_single_indices() && runs.value_gap == 0 &&
      conversion == nullptr) {
    const PickLoop loop =
        RepairingLoop(TargetOf(context), mode, picks.axes[0], runs.stride,
                      picks.row_bytes, picks.index_bytes);
    if (loop != nullptr && loop(runs, picks.row_bytes, out) == runs.size())
      return true;
  }
  return LookUpNumbers(context, picks, mode, conversion, out);
}

[[gnu::always_inline]] inline bool LookUpAll(const Context& context,
                                             PlainPicks& picks, IndexMode mode,
                                             const Conversion* conversion,
                                             void* out) {
  const size_t done =
      picks.has_single_indices() ? LookUp(context, picks, conversion, out) : 0;
  return done == picks.runs.size() ||
         LookUpRest(context, picks, done, mode, conversion,
                    static_cast<uint8_t*>(out));
}

}  // namespace

PLUCK_TINY_PATH bool CopyPlainPicks(const Context& context, PlainPicks& picks,
                                    IndexMode mode, void* out) {
  return LookUpAll(context, picks, mode, nullptr, out);
}

PLUCK_TINY_PATH bool CopyPlainPicksTo(const Context& context, PlainPicks& picks,
                                      IndexMode mode, MLDataType from,
                                      MLDataType to, const TensorView* strided,
                                      void* out) {
  PickRuns& runs = picks.runs;
  int64_t stride = picks.row_bytes;
  if (from != to) stride = to->BitWidth() == 32 ? 2 * stride : stride / 2;
  if (strided != nullptr) {
    const std::optional<RowStrides> strides = EvenStridesOf(
        *strided, picks.shape.before.size(), picks.shape.after.size());
    if (!strides) return false;
    stride = strides->row;
    runs.run_gap = strides->slab - static_cast<int64_t>(runs.count) * stride;
    if (runs.runs == 1) runs.run_gap = 0;
  }
  runs.value_gap = stride - picks.row_bytes;
  std::optional<DefaultFloatMode> float_mode;
  if (from != to) float_mode.emplace();
  return LookUpAll(context, picks, mode,
                   ConversionOf(TargetOf(context), from, to), out);
}

}  // namespace pluck::internal
