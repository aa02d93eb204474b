#include "pluck/kernels/internal/gather/across_slabs.h"

#include <algorithm>

#include "pluck/base/precondition.h"
#include "pluck/dispatch/tasks.h"
#include "pluck/kernels/internal/gather/row_pieces.h"
#include "pluck/kernels/internal/picks/traversal.h"
#include "pluck/kernels/internal/simd/strided_loops.h"

namespace pluck::internal {
namespace {

// Takes the rows of the first line of a matrix, and copies those of all
// `lines`.
class TransposingSink final : public Sink {
 public:
  TransposingSink(const RowPieces& elements, const Addressing& line,
                  void (*transpose)(const Transposition&), const uint8_t* data,
                  uint8_t* out, int64_t lines)
      : elements_(elements),
        width_(line.width),
        out_stride_(line.out_elements() * line.width),
        transpose_(transpose),
        data_(data),
        out_(out),
        lines_(lines) {}

  void TakeRows(const RowBatch& batch) const override {
    PLUCK_PRECONDITION(batch.fills == nullptr);
    // The L1 cache can hold one cache line from each of this many columns.
    constexpr int64_t kColumns = 256;
    elements_.ForEachList(batch, [&](int64_t base, const int64_t* offsets,
                                     int64_t count, int64_t out_element) {
      const int64_t step = DivideUp(count, DivideUp(count, kColumns));
      for (int64_t done = 0; done < count; done += step) {
        transpose_({data_ + base, offsets + done,
                    static_cast<size_t>(std::min(step, count - done)),
                    static_cast<size_t>(lines_),
                    out_ + (out_element + done) * width_,
                    static_cast<size_t>(out_stride_)});
      }
    });
  }

 private:
  const RowPieces& elements_;
  const int64_t width_;
  const int64_t out_stride_;
  void (*const transpose_)(const Transposition&);
  const uint8_t* const data_;
  uint8_t* const out_;
  const int64_t lines_;
};

}  // namespace

// The output is a list of matrices. Each has a line for each step along the
// contiguous dimension of the slabs, and a line holds all that comes after that
// dimension. One line is traversed as if it were the whole selection.
void CopyAcrossSlabs(const Context& context, const CopyPlan& plan,
                     const Addressing& rows, const Picks& picks,
                     const CopyBuffers& buffers, FirstBadIndex& first_bad) {
  const int64_t target = TargetOf(context);
  const StridedLayout line_starts =
      rows.slabs.Slice(0, plan.tiled_slab_dim + 1);
  Addressing line = rows;
  line.slabs = rows.slabs.Slice(plan.tiled_slab_dim + 1, rows.slabs.rank());
  const OffsetPattern row_pattern(rows.row);
  const RowPieces elements(target, plan.sink, row_pattern, rows.row.size(), 1);
  const auto transpose = GetStridedLoops(target).transpose[Log2(rows.width)];

  // Copies the rows [begin, end) of `count` lines from number `first` on.
  const auto copy = [&](int64_t first, int64_t count, int64_t begin,
                        int64_t end) {
    line_starts.ForEachLine(
        first, count, [&](int64_t base, int64_t done, int64_t lines) {
          const TransposingSink sink(
              elements, line, transpose, buffers.data + base,
              buffers.out + (first + done) * line.out_elements() * rows.width,
              lines);
          const Traverser traverser(target, plan, line, picks, sink,
                                    buffers.data);
          const std::optional<BadIndex> bad = ForEachRegion(
              line, begin, end,
              [&](const Region& region) { return traverser.Visit(region); });
          first_bad.Offer(bad);
          return !bad;
        });
  };
  if (plan.tasks_take_lines) {
    ForEachRange(context, plan.tasks, line_starts.size(), plan.grain,
                 [&](int64_t begin, int64_t end) {
                   copy(begin, end - begin, 0, line.out_rows());
                 });
  } else {
    ForEachRange(context, plan.tasks, line.out_rows(), plan.grain,
                 [&](int64_t begin, int64_t end) {
                   copy(0, line_starts.size(), begin, end);
                 });
  }
}

}  // namespace pluck::internal
