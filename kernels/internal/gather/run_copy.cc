#include "pluck/kernels/internal/gather/run_copy.h"

#include <optional>

#include "pluck/base/precondition.h"
#include "pluck/dispatch/tasks.h"
#include "pluck/kernels/internal/gather/across_slabs.h"
#include "pluck/kernels/internal/gather/compress_rows.h"
#include "pluck/kernels/internal/gather/look_up.h"
#include "pluck/kernels/internal/gather/slabs_in_registers.h"
#include "pluck/kernels/internal/gather/small_slabs.h"
#include "pluck/kernels/internal/masks/bitmap_picks.h"
#include "pluck/kernels/internal/picks/first_bad_index.h"
#include "pluck/kernels/internal/picks/traversal.h"

namespace pluck::internal {
namespace {

// Cuts [first, last) as the plan says. Each task returns its first bad index.
template <typename Task>
void RunTasks(const Context& context, const CopyPlan& plan, int64_t first,
              int64_t last, FirstBadIndex& first_bad, const Task& task) {
  ForEachRange(context, plan.tasks, last - first, plan.grain,
               [&](int64_t begin, int64_t end) {
                 const StoreScope scope(GetCopyLoops(TargetOf(context)),
                                        plan.row.stores);
                 first_bad.Offer(task(first + begin, first + end));
               });
}

// The strategies for small slabs leave the last few of a region to the others.
std::optional<BadIndex> CopyRegion(int64_t target, const CopyPlan& plan,
                                   const Addressing& rows, const Picks& picks,
                                   const CopyBuffers& buffers,
                                   const Traverser& traverser, Region region) {
  std::optional<BadIndex> bad;
  if (region.slabs > 1 && plan.traversal == Traversal::kShuffle) {
    bad = ShuffleRegion(target, plan, rows, picks, buffers, region);
  } else if (region.slabs > 1 && plan.traversal == Traversal::kRegisters) {
    bad = PickInRegisters(target, plan, rows, picks, buffers, region);
  }
  if (bad || region.slabs == 0) return bad;
  return traverser.Visit(region);
}

// The traversals that take any kind of picks.
absl::Status RunWithSink(const Context& context, const CopyPlan& plan,
                         const Addressing& rows, const Picks& picks,
                         const CopyBuffers& buffers, RowRange range,
                         FirstBadIndex& first_bad) {
  if (plan.traversal == Traversal::kAcrossSlabs) {
    PLUCK_PRECONDITION(range.first == 0 && range.last == rows.out_rows());
    CopyAcrossSlabs(context, plan, rows, picks, buffers, first_bad);
    return absl::OkStatus();
  }
  const int64_t target = TargetOf(context);
  return WithCopySink(target, plan, rows, buffers, [&](const PartSink& sink) {
    const Traverser traverser(target, plan, rows, picks, sink, buffers.data);
    const int64_t length = rows.row.size();
    if (plan.traversal == Traversal::kFillOnly) {
      RunTasks(context, plan, range.first * length, range.last * length,
               first_bad, [&](int64_t begin, int64_t end) {
                 sink.Fill(begin, end - begin);
                 return std::nullopt;
               });
    } else if (plan.traversal == Traversal::kPartsOfRows) {
      RunTasks(context, plan, range.first * length, range.last * length,
               first_bad, [&](int64_t begin, int64_t end) {
                 return traverser.ByPartsOfRows(sink, begin, end);
               });
    } else {
      RunTasks(context, plan, range.first, range.last, first_bad,
               [&](int64_t begin, int64_t end) {
                 return ForEachRegion(
                     rows, begin, end, [&](const Region& region) {
                       return CopyRegion(target, plan, rows, picks, buffers,
                                         traverser, region);
                     });
               });
    }
  });
}

}  // namespace

absl::Status RunCopy(const Context& context, const CopyPlan& plan,
                     const Addressing& rows, const IndexPicks& picks,
                     const CopyBuffers& buffers, RowRange range,
                     FirstBadIndex& first_bad) {
  if (plan.traversal != Traversal::kLookUp &&
      plan.traversal != Traversal::kPlanes) {
    return RunWithSink(context, plan, rows, picks, buffers, range, first_bad);
  }
  RunTasks(context, plan, range.first, range.last, first_bad,
           [&](int64_t begin, int64_t end) {
             return ForEachRegion(rows, begin, end, [&](const Region& region) {
               return LookUpRegion(TargetOf(context), plan, rows, picks,
                                   buffers, region);
             });
           });
  return absl::OkStatus();
}

absl::Status RunCopy(const Context& context, const CopyPlan& plan,
                     const MaskedRows& selection, const Bitmap& bitmap,
                     const CopyBuffers& buffers) {
  if (plan.traversal == Traversal::kCompress) {
    CompressRows(context, plan, selection, bitmap, buffers);
    return absl::OkStatus();
  }
  const BitmapPicks picks(TargetOf(context), plan.decode, bitmap,
                          selection.candidates);
  FirstBadIndex none;
  return RunWithSink(context, plan, selection.rows, picks, buffers,
                     {0, selection.rows.out_rows()}, none);
}

}  // namespace pluck::internal
