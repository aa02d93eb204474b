#include "pluck/kernels/internal/masks/find_hits.h"

#include "pluck/base/status.h"
#include "pluck/kernels/internal/layout/checks.h"
#include "pluck/kernels/internal/masks/run_scan.h"
#include "pluck/kernels/internal/masks/transpose_bits.h"

namespace pluck::internal {
namespace {

void ScanInOrder(Call& call, const TensorView& x, const StridedLayout& elements,
                 const HitRule& rule, const Bitmap& bitmap) {
  call.scan = PlanScan(elements, x.type(), rule, call.resources);
  RunScan(call.context, *call.scan, x, elements, bitmap);
}

[[gnu::noinline]] void ScanStrided(Call& call, const TensorView& x,
                                   const HitRule& rule, const Bitmap& bitmap) {
  if (x.size() < call.resources.tuning.transpose_min_bits)
    return ScanInOrder(call, x, StridedLayout(x), rule, bitmap);
  const StridedLayout positions = StridedLayout::PositionsInMemory(x);
  const std::optional<uint8_t> dim =
      ChooseTransposedDim(positions, call.resources.tuning);
  if (!dim) return ScanInOrder(call, x, StridedLayout(x), rule, bitmap);
  const StridedLayout elements = StridedLayout::InMemoryOrder(x);
  BitmapStorage in_memory;
  // The second bitmap only saves time, so a call goes on without it.
  if (!in_memory
           .Reserve(*Access::AllocatorOf(call.context), elements.size(),
                    bitmap.chunk_words)
           .ok()) {
    return ScanInOrder(call, x, StridedLayout(x), rule, bitmap);
  }
  ScanInOrder(call, x, elements, rule, in_memory.bitmap());
  call.scan->transposed_dim = dim;
  TransposeBits(call.context, *call.scan, positions, in_memory.bitmap(),
                bitmap);
}

// Order does not matter to a count: memory's own is the fastest, and a
// broadcast dimension only multiplies.
int64_t Count(Call& call, const TensorView& x, const HitRule& rule) {
  StridedLayout elements =
      x.is_contiguous() ? StridedLayout(x) : StridedLayout::InMemoryOrder(x);
  const int64_t origin = x.is_contiguous() ? 0 : elements.MakeAscending();
  call.scan =
      PlanScan(elements, x.type(), rule, call.resources, /*only_counts=*/true);
  return RunCount(call.context, *call.scan, x, elements, origin) *
         (x.size() / elements.size());
}

// A count reads each element once, however often it is broadcast. So for an
// input that is mostly repeats it costs next to nothing, and can spare the
// scan.
[[gnu::noinline]] bool RepeatsOnlyMisses(Call& call, const TensorView& x,
                                         const HitRule& rule) {
  constexpr int64_t kManyRepeats = 64;
  return StridedLayout::InMemoryOrder(x).size() <= x.size() / kManyRepeats &&
         Count(call, x, rule) == 0;
}

}  // namespace

absl::Status ScanHits(Call& call, const char* name, const TensorView& x,
                      const Comparison* comparison, BitmapStorage& storage,
                      ScanScratch scratch) {
  PLUCK_RETURN_IF_ERROR(CheckInput(name, x));
  PLUCK_ASSIGN_OR_RETURN(const HitRule rule,
                         MakeHitRule(name, x.type(), comparison));
  const int64_t size =
      IsLongScan(x) && !x.is_contiguous() && RepeatsOnlyMisses(call, x, rule)
          ? 0
          : x.size();
  PLUCK_RETURN_IF_ERROR(storage.Reserve(*Access::AllocatorOf(call.context),
                                        size,
                                        call.resources.tuning.chunk_words));
  if (size != 0 && IsSmallScan(x, rule, call.resources.tuning)) {
    call.scan = ScanPlan{ScanSource::kInPlace, rule};
    RunSmallScan(TargetOf(call.context), *call.scan, x, storage.bitmap());
  } else if (size != 0) {
    if (x.is_contiguous() || scratch == ScanScratch::kOneBit) {
      ScanInOrder(call, x, StridedLayout(x), rule, storage.bitmap());
    } else {
      ScanStrided(call, x, rule, storage.bitmap());
    }
    call.resources.awake = call.scan->tasks > 1;
  }
  call.hits = storage.bitmap().hits();
  return absl::OkStatus();
}

absl::StatusOr<int64_t> CountHits(Call& call, const TensorView& x,
                                  const Comparison* comparison) {
  PLUCK_RETURN_IF_ERROR(CheckInput("x", x));
  PLUCK_ASSIGN_OR_RETURN(const HitRule rule,
                         MakeHitRule("x", x.type(), comparison));
  if (x.size() == 0) return 0;
  call.hits = Count(call, x, rule);
  return *call.hits;
}

}  // namespace pluck::internal
