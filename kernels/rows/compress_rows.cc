#include "pluck/kernels/rows/compress_rows.h"

#include <algorithm>
#include <cstring>

#include "absl/numeric/bits.h"
#include "pluck/base/precondition.h"
#include "pluck/kernels/layout/row_copier.h"
#include "pluck/kernels/masks/chunk_tasks.h"
#include "pluck/kernels/simd/decode_loops.h"

namespace pluck::internal {

void CompressRows(const Context& context, const CopyPlan& plan,
                  const MaskedRows& selection, const Bitmap& bitmap,
                  const CopyBuffers& buffers) {
  const int64_t width = selection.rows.row_units();
  PLUCK_PRECONDITION(width <= 8 && selection.candidates.IsLine(width));
  const auto compress =
      GetDecodeLoops(TargetOf(context))
          .compress[absl::countr_zero(static_cast<uint64_t>(width))];
  const CopyLoops& copy_loops = GetCopyLoops(TargetOf(context));
  const RowCopier copier(copy_loops, plan.row.loop, plan.row.stores);
  const int64_t step = kStageBytes / 64 / width;
  const int64_t whole_words = selection.candidates.size() / 64;

  const auto compress_chunks = [&](int64_t begin, int64_t end) {
    const StoreScope scope(copy_loops, plan.row.stores);
    alignas(kCacheLine) uint8_t stage[kStageBytes + kSpill];
    uint8_t* to = buffers.out + bitmap.hits_before[begin] * width;
    uint8_t* const limit = buffers.out + bitmap.hits_before[end] * width;
    const int64_t last = std::min(whole_words, bitmap.FirstWord(end));
    for (int64_t word = bitmap.FirstWord(begin); word < last; word += step) {
      const uint8_t* const from = buffers.data + word * 64 * width;
      const int64_t words = std::min(step, last - word);
      // The loop writes past its end, which is harmless only where this task
      // will write again.
      if (plan.row.stores == StoreMode::kPlain &&
          limit - to >= static_cast<int64_t>(sizeof(stage))) {
        to = compress(from, bitmap.words + word, words, to);
        continue;
      }
      const int64_t bytes =
          compress(from, bitmap.words + word, words, stage) - stage;
      copier.CopyBytes(stage, bytes, to);
      to += bytes;
    }
    // What is left comes from a word that the data does not fill.
    for (uint64_t bits = to < limit ? bitmap.words[whole_words] : 0; bits != 0;
         bits &= bits - 1, to += width) {
      const int64_t row = whole_words * 64 + absl::countr_zero(bits);
      std::memcpy(to, buffers.data + row * width, width);
    }
  };
  ForEachChunkRange(context, bitmap, bitmap.hits(), plan.tasks, plan.costs,
                    compress_chunks);
}

}  // namespace pluck::internal
