#include "pluck/kernels/internal/gather/compress_rows.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "pluck/base/precondition.h"
#include "pluck/dispatch/tasks.h"
#include "pluck/kernels/internal/layout/stack_array.h"
#include "pluck/kernels/internal/layout/strided_reader.h"
#include "pluck/kernels/internal/masks/chunk_tasks.h"
#include "pluck/kernels/internal/simd/decode_loops.h"

namespace pluck::internal {

void CompressRows(const Context& context, const CompressPlan& plan,
                  const MaskedRows& selection, const Bitmap& bitmap,
                  const CopyBuffers& buffers) {
  const int64_t target = TargetOf(context);
  const int64_t width = selection.rows.row_units();
  const StridedLayout& candidates = selection.candidates;
  const StridedLayout& slabs = selection.rows.slabs;
  PLUCK_PRECONDITION(IsLaneWidth(width) || width == 16);
  const auto compress = GetDecodeLoops(target).compress[Log2(width)];
  const CopyLoops& copy_loops = GetCopyLoops(target);
  const RowCopier copier(copy_loops, RowLoop::k1, plan.stores);
  std::optional<StridedReader> reader;
  if (plan.candidates)
    reader.emplace(target, *plan.candidates, candidates, width);
  const int64_t step = std::min(kStageBytes / 64 / width, bitmap.word_count());
  const int64_t lookahead = TuningOf(context).prefetch_compress_bytes;
  const int64_t whole_words = candidates.size() / 64;

  const auto compress_chunks = [&](int64_t slab, int64_t begin, int64_t end) {
    const uint8_t* const data = buffers.data + slabs.Offset(slab);
    uint8_t* const out = buffers.RowAt(slab * bitmap.hits(), width);
    PLUCK_STACK_ARRAY(uint8_t, copied, step * 64 * width);
    PLUCK_STACK_ARRAY(uint8_t, stage, step * 64 * width);
    uint8_t* to = out + bitmap.hits_before[begin] * width;
    uint8_t* const limit = out + bitmap.hits_before[end] * width;
    for (int64_t word = bitmap.FirstWord(begin), words = 0; to < limit;
         word += words) {
      words = std::min(step, bitmap.FirstWord(end) - word);
      const uint8_t* from = copied;
      if (reader) {
        reader->Read(data, word * 64,
                     std::min(words * 64, candidates.size() - word * 64),
                     copied);
      } else if (word < whole_words) {
        words = std::min(words, whole_words - word);
        from = data + word * 64 * width;
      } else {
        // The loop would read past the data, so it gets a copy of the last
        // word.
        words = 1;
        std::memcpy(copied, data + word * 64 * width,
                    candidates.size() % 64 * width);
      }
      // The loop writes past its end, which is harmless only where this task
      // will write again.
      if (plan.stores == StoreMode::kPlain &&
          limit - to >= words * 64 * width + kSpill) {
        to = compress(from, bitmap.words + word, words, lookahead, to);
        continue;
      }
      const int64_t bytes =
          compress(from, bitmap.words + word, words, lookahead, stage) - stage;
      copier.CopyBytes(stage, bytes, to);
      to += bytes;
    }
  };
  if (slabs.size() == 1) {
    return ForEachChunkRange(context, bitmap, bitmap.hits(), plan.tasks,
                             plan.costs, [&](int64_t begin, int64_t end) {
                               const StoreScope scope(copy_loops, plan.stores);
                               compress_chunks(0, begin, end);
                             });
  }
  // Tasks take ranges of all the slabs' chunks, one slab after another.
  const int64_t chunks = bitmap.chunks;
  ForEachRange(
      context, plan.tasks, slabs.size() * chunks, 1,
      [&](int64_t begin, int64_t end) {
        const StoreScope scope(copy_loops, plan.stores);
        for (int64_t slab = begin / chunks; slab * chunks < end; ++slab) {
          compress_chunks(slab, std::max<int64_t>(begin - slab * chunks, 0),
                          std::min(end - slab * chunks, chunks));
        }
      });
}

}  // namespace pluck::internal
