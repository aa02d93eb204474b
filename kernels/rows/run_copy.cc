#include "pluck/kernels/rows/run_copy.h"

#include <optional>

#include "pluck/base/status.h"
#include "pluck/dispatch/tasks.h"
#include "pluck/kernels/rows/bitmap_picks.h"
#include "pluck/kernels/rows/compress_rows.h"
#include "pluck/kernels/rows/first_bad_index.h"
#include "pluck/kernels/rows/look_up.h"
#include "pluck/kernels/rows/shuffle.h"
#include "pluck/kernels/rows/traversal.h"

namespace pluck::internal {
namespace {

// Cuts [0, total) as the plan says. Each task returns its first bad index.
template <typename Task>
void RunTasks(const Context& context, const CopyPlan& plan, int64_t total,
              FirstBadIndex& first_bad, const Task& task) {
  ForEachRange(context, plan.tasks, total, plan.grain,
               [&](int64_t begin, int64_t end) {
                 const StoreScope scope(GetCopyLoops(TargetOf(context)),
                                        plan.row.stores);
                 first_bad.Offer(task(begin, end));
               });
}

// The traversals that take any kind of picks.
absl::Status RunWithSink(const Context& context, const CopyPlan& plan,
                         const Addressing& rows, const Picks& picks,
                         const CopyBuffers& buffers, FirstBadIndex& first_bad) {
  const int64_t target = TargetOf(context);
  return WithCopySink(target, plan, rows, buffers, [&](const Sink& sink) {
    const Traverser traverser(target, plan, rows, picks, sink, buffers.data);
    const auto copy_region = [&](Region region) -> std::optional<BadIndex> {
      if (plan.traversal == Traversal::kBlocks || region.slabs == 1) {
        return traverser.ByBlocks(region);
      }
      if (plan.traversal == Traversal::kShuffle) {
        if (auto bad =
                ShuffleRegion(target, plan, rows, picks, buffers, region))
          return bad;
      }
      return traverser.BySlabGroups(region);
    };
    const bool by_elements = plan.traversal == Traversal::kFillOnly ||
                             plan.traversal == Traversal::kPartsOfRows;
    RunTasks(context, plan,
             rows.out_rows() * (by_elements ? rows.row.size() : 1), first_bad,
             [&](int64_t begin, int64_t end) -> std::optional<BadIndex> {
               if (!by_elements)
                 return ForEachRegion(rows, begin, end, copy_region);
               if (plan.traversal == Traversal::kPartsOfRows) {
                 return traverser.ByPartsOfRows(begin, end);
               }
               sink.Fill(begin, end - begin);
               return std::nullopt;
             });
  });
}

}  // namespace

absl::Status RunCopy(const Context& context, const CopyPlan& plan,
                     const Addressing& rows, const IndexPicks& picks,
                     const CopyBuffers& buffers) {
  FirstBadIndex first_bad;
  if (plan.traversal == Traversal::kLookUp) {
    RunTasks(context, plan, rows.out_rows(), first_bad,
             [&](int64_t begin, int64_t end) {
               return ForEachRegion(
                   rows, begin, end, [&](const Region& region) {
                     return LookUpRegion(TargetOf(context), plan, rows, picks,
                                         buffers, region);
                   });
             });
  } else {
    PLUCK_RETURN_IF_ERROR(
        RunWithSink(context, plan, rows, picks, buffers, first_bad));
  }
  return picks.StatusOf(first_bad.get());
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
  return RunWithSink(context, plan, selection.rows, picks, buffers, none);
}

}  // namespace pluck::internal
