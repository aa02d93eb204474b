#include "pluck/kernels/internal/gather/run_copy.h"

#include <optional>

#include "pluck/base/precondition.h"
#include "pluck/dispatch/tasks.h"
#include "pluck/kernels/internal/gather/across_slabs.h"
#include "pluck/kernels/internal/gather/small_slabs.h"
#include "pluck/kernels/internal/picks/first_bad_index.h"
#include "pluck/kernels/internal/picks/traversal.h"

namespace pluck::internal {
namespace {

// CopySmallSlabs leaves the last few slabs of a region to the traverser.
std::optional<BadIndex> CopyRegion(int64_t target, const CopyPlan& plan,
                                   const Addressing& rows, const Picks& picks,
                                   const CopyBuffers& buffers,
                                   const Traverser& traverser, Region region) {
  std::optional<BadIndex> bad;
  if (region.slabs > 1 && plan.traversal == Traversal::kSmallSlabs)
    bad = CopySmallSlabs(target, plan, rows, picks, buffers, region);
  if (bad || region.slabs == 0) return bad;
  return traverser.Visit(region);
}

}  // namespace

absl::Status RunCopy(const Context& context, const CopyPlan& plan,
                     const Addressing& rows, const Picks& picks,
                     const CopyBuffers& buffers, RowRange range,
                     FirstBadIndex& first_bad) {
  if (plan.traversal == Traversal::kAcrossSlabs) {
    PLUCK_PRECONDITION(range.first == 0 && range.last == rows.out_rows());
    CopyAcrossSlabs(context, plan, rows, picks, buffers, first_bad);
    return absl::OkStatus();
  }
  const int64_t target = TargetOf(context);
  return WithCopySink(context, plan, rows, buffers, [&](const PartSink& sink) {
    const Traverser traverser(target, plan, rows, picks, sink, buffers.data);
    const int64_t length = rows.row.size();
    if (plan.traversal == Traversal::kPartsOfRows) {
      RunCopyTasks(context, plan, range.first * length, range.last * length,
                   first_bad, [&](int64_t begin, int64_t end) {
                     if (!rows.table_is_empty)
                       return traverser.ByPartsOfRows(sink, begin, end);
                     sink.Fill(begin, end - begin);
                     return std::optional<BadIndex>();
                   });
    } else {
      RunCopyTasks(context, plan, range.first, range.last, first_bad,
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

}  // namespace pluck::internal
