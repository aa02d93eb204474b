#include "pluck/kernels/internal/masks/transpose_bits.h"

#include <algorithm>
#include <numeric>

#include "pluck/dispatch/tasks.h"
#include "pluck/kernels/internal/layout/offset_pattern.h"
#include "pluck/kernels/internal/simd/decode_loops.h"
#include "pluck/kernels/internal/simd/strided_loops.h"

namespace pluck::internal {

// The bits are a list of matrices, each with a line for each step along the
// dimension that is contiguous in `from`. Tasks start at multiples of 64 lines,
// and so share no word.
void TransposeBits(const Context& context, const ScanPlan& plan,
                   const StridedLayout& positions, const Bitmap& from,
                   const Bitmap& to) {
  const int64_t target = TargetOf(context);
  const size_t dim = *plan.transposed_dim;
  const StridedLayout line_starts = positions.Slice(0, dim + 1);
  const StridedLayout line = positions.Slice(dim + 1, positions.rank());
  const OffsetPattern pattern(line);
  const int64_t columns = line.size();
  const auto transpose = GetStridedLoops(target).transpose_bits;

  ForEachRange(
      context, plan.tasks, line_starts.size(), 64,
      [&](int64_t begin, int64_t end) {
        std::fill(to.words + begin / 64 * columns,
                  to.words + DivideUp(end * columns, 64), 0);
        line_starts.ForEachLine(
            begin, end - begin,
            [&](int64_t origin, int64_t before, int64_t lines) {
              pattern.ForEachRun(
                  0, columns,
                  [&](int64_t base, int64_t start, int64_t done,
                      int64_t length) {
                    transpose({from.words, origin + base,
                               pattern.offsets() + start,
                               static_cast<size_t>(length),
                               static_cast<size_t>(lines), to.words,
                               (begin + before) * columns + done, columns});
                  });
              return true;
            });
      });

  const auto count = GetDecodeLoops(target).count;
  ForEachRange(context, plan.tasks, to.chunks, 1,
               [&](int64_t begin, int64_t end) {
                 for (int64_t chunk = begin; chunk < end; ++chunk) {
                   const int64_t word = to.FirstWord(chunk);
                   to.hits_before[chunk + 1] =
                       count(to.words + word, to.FirstWord(chunk + 1) - word);
                 }
               });
  std::partial_sum(to.hits_before, to.hits_before + to.chunks + 1,
                   to.hits_before);
}

}  // namespace pluck::internal
