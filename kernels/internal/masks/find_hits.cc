#include "pluck/kernels/internal/masks/find_hits.h"

#include "pluck/base/status.h"
#include "pluck/kernels/internal/layout/checks.h"
#include "pluck/kernels/internal/masks/run_scan.h"
#include "pluck/kernels/internal/masks/tiny_mask.h"
#include "pluck/kernels/internal/masks/transpose_bits.h"

namespace pluck::internal {
namespace {

ScanPlan PlanAndScan(Call& call, const TensorView& x,
                     const StridedLayout& elements, const HitRule& rule,
                     const Bitmap& bitmap) {
  ScanPlan plan = PlanScan(elements, x.type(), rule, call.resources);
  RunScan(call.context, plan, x, elements, bitmap);
  call.resources.awake = plan.tasks > 1;
  return plan;
}

void ScanInOrder(Call& call, const TensorView& x, const HitRule& rule,
                 const Bitmap& bitmap) {
  call.Note(PlanAndScan(call, x, StridedLayout(x), rule, bitmap));
}

[[gnu::noinline]] void ScanStrided(Call& call, const TensorView& x,
                                   const HitRule& rule, const Bitmap& bitmap) {
  if (x.size() < call.resources.tuning.transpose_min_bits)
    return ScanInOrder(call, x, rule, bitmap);
  const StridedLayout positions = StridedLayout::PositionsInMemory(x);
  const std::optional<uint8_t> dim =
      ChooseTransposedDim(positions, call.resources.tuning);
  if (!dim) return ScanInOrder(call, x, rule, bitmap);
  const StridedLayout elements = StridedLayout::InMemoryOrder(x);
  BitmapStorage in_memory;
  // The second bitmap only saves time, so a call goes on without it.
  if (!in_memory
           .Reserve(*Access::AllocatorOf(call.context), elements.size(),
                    bitmap.chunk_words)
           .ok()) {
    return ScanInOrder(call, x, rule, bitmap);
  }
  ScanPlan plan = PlanAndScan(call, x, elements, rule, in_memory.bitmap());
  plan.transposed_dim = dim;
  call.Note(plan);
  TransposeBits(call.context, plan, positions, in_memory.bitmap(), bitmap);
}

// Order does not matter to a count, so the input is read in memory order, which
// is fastest. A broadcast dimension only multiplies the count.
int64_t CountInPlace(Call& call, const TensorView& x, const HitRule& rule) {
  StridedLayout elements =
      x.is_contiguous() ? StridedLayout(x) : StridedLayout::InMemoryOrder(x);
  const int64_t origin = x.is_contiguous() ? 0 : elements.MakeAscending();
  const ScanPlan plan =
      PlanScan(elements, x.type(), rule, call.resources, /*only_counts=*/true);
  call.Note(plan);
  return RunCount(call.context, plan, x, elements, origin) *
         (x.size() / elements.size());
}

// Whether a heavily broadcast input has no hits, in which case the scan can be
// skipped. Finding out is cheap, because a count reads each stored element only
// once.
[[gnu::noinline]] bool RepeatsOnlyMisses(Call& call, const TensorView& x,
                                         const HitRule& rule) {
  constexpr int64_t kManyRepeats = 64;
  return StridedLayout::InMemoryOrder(x).size() <= x.size() / kManyRepeats &&
         CountInPlace(call, x, rule) == 0;
}

absl::Status ScanHits(Call& call, const char* name, const Mask& mask,
                      BitmapStorage& storage, ScanScratch scratch) {
  const TensorView& x = *mask.view;
  PLUCK_RETURN_IF_ERROR(CheckInput(name, x));
  HitRule rule;
  PLUCK_RETURN_IF_ERROR(SetHitRule(name, x.type(), mask.comparison, rule));
  const int64_t size =
      mask.is_long() && !x.is_contiguous() && RepeatsOnlyMisses(call, x, rule)
          ? 0
          : x.size();
  PLUCK_RETURN_IF_ERROR(storage.Reserve(*Access::AllocatorOf(call.context),
                                        size,
                                        call.resources.tuning.chunk_words));
  if (size != 0 && IsSmallScan(x, rule, call.resources.tuning)) {
    call.Note(ScanPlan{ScanSource::kInPlace, rule});
    storage.bitmap().hits_before[1] =
        RunSmallScan(TargetOf(call.context), rule, x, storage.bitmap().words);
  } else if (size != 0) {
    if (x.is_contiguous() || scratch == ScanScratch::kOneBit) {
      ScanInOrder(call, x, rule, storage.bitmap());
    } else {
      ScanStrided(call, x, rule, storage.bitmap());
    }
  }
  call.NoteHits(storage.bitmap().hits());
  return absl::OkStatus();
}

[[gnu::noinline]] absl::StatusOr<int64_t> PlanAndCount(Call& call,
                                                       const Mask& x) {
  PLUCK_RETURN_IF_ERROR(CheckInput("x", *x.view));
  HitRule rule;
  PLUCK_RETURN_IF_ERROR(SetHitRule("x", x.view->type(), x.comparison, rule));
  if (x.view->size() == 0) return 0;
  const int64_t hits = CountInPlace(call, *x.view, rule);
  call.NoteHits(hits);
  return hits;
}

}  // namespace

absl::StatusOr<const TensorShape*> CheckMask(const char* name,
                                             const Mask& mask) {
  if (mask.scan != nullptr) return &mask.scan->shape;
  if (mask.view == nullptr) return Invalid("the scan was moved from");
  PLUCK_RETURN_IF_ERROR(CheckInput(name, *mask.view));
  return &mask.view->shape();
}

absl::Status MaskHits::Find(Call& call, const char* name, const Mask& mask,
                            ScanScratch scratch) {
  if (mask.view != nullptr) {
    shape_ = &mask.view->shape();
    bitmap_ = &storage_.bitmap();
    return ScanHits(call, name, mask, storage_, scratch);
  }
  PLUCK_ASSIGN_OR_RETURN(shape_, CheckMask(name, mask));
  const ScanState& scan = *mask.scan;
  bitmap_ = &scan.storage.bitmap();
  call.NoteScan(scan.shape);
  call.NoteHits(bitmap_->hits());
  call.resources.awake =
      scan.used_threads &&
      Access::ExecutorOf(call.context) == Access::ExecutorOf(scan.context);
  return absl::OkStatus();
}

absl::StatusOr<int64_t> CountHits(const Context& context, const char* name,
                                  const Mask& x) {
  if (TinyMask tiny; tiny.Scan(context, x, TinyMask::kMostCounted)) {
    FinishWithoutCall(context, name, *x.view, nullptr, 0,
                      TinyPlan{tiny.hits()});
    return tiny.hits();
  }
  Call call(context, name, {x.view});
  return call.Finish(PlanAndCount(call, x));
}

absl::StatusOr<std::unique_ptr<ScanState>> KeepHits(Call& call, const Mask& x) {
  auto state = std::make_unique<ScanState>(call.context);
  PLUCK_RETURN_IF_ERROR(
      ScanHits(call, "x", x, state->storage, ScanScratch::kTwoBits));
  state->shape = x.view->shape();
  state->used_threads = call.resources.awake;
  return state;
}

absl::StatusOr<std::unique_ptr<ScanState>> MakeScan(
    Call& call, const TensorShape& shape,
    absl::FunctionRef<void(const Bitmap&)> write) {
  auto state = std::make_unique<ScanState>(call.context);
  PLUCK_RETURN_IF_ERROR(
      state->storage.Reserve(*Access::AllocatorOf(call.context), shape.Size(),
                             call.resources.tuning.chunk_words));
  write(state->storage.bitmap());
  state->shape = shape;
  call.NoteHits(state->storage.bitmap().hits());
  return state;
}

}  // namespace pluck::internal
