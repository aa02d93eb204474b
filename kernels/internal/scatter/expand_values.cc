#include "pluck/kernels/internal/scatter/expand_values.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "pluck/kernels/internal/layout/stack_array.h"
#include "pluck/kernels/internal/layout/strided_reader.h"
#include "pluck/kernels/internal/simd/decode_loops.h"
#include "pluck/kernels/internal/simd/expand_loops.h"

namespace pluck::internal {

void ExpandValues(const Context& context, const ScatterPlan& plan,
                  const Bitmap& bitmap, int64_t width, const RowLayout& values,
                  const uint8_t* data, uint8_t* out) {
  const int64_t target = TargetOf(context);
  const bool repeats = values.rows.IsLine(0);
  const auto blend = GetExpandLoops(target).blend[Log2(width)][repeats];
  const auto in_place = GetExpandLoops(target).in_place[Log2(width)][repeats];
  std::optional<StridedReader> reader;
  if (!repeats && !values.rows.IsLine(width)) {
    reader.emplace(target, PlanRead(values.rows, width, TuningOf(context)),
                   values.rows, width);
  }
  const int64_t step = std::min(kStageBytes / 64 / width, bitmap.word_count());
  const int64_t whole_words = bitmap.size / 64;

  ForEachRange(
      context, plan.order.tasks, bitmap.chunks, 1,
      [&](int64_t begin, int64_t end) {
        PLUCK_STACK_ARRAY(uint8_t, stage, step * 64 * width);
        int64_t hit = bitmap.hits_before[begin];
        for (int64_t word = bitmap.FirstWord(begin), count = 0;
             word < bitmap.FirstWord(end); word += count) {
          const uint64_t* const words = bitmap.words + word;
          count = word == whole_words
                      ? 1
                      : std::min({step, whole_words - word,
                                  bitmap.FirstWord(end) - word});
          // The loop reads past its values, so it gets a copy of the last ones.
          const uint8_t* from = values.data;
          const bool is_staged =
              !repeats &&
              (reader || (bitmap.hits() - hit - count * 64) * width < kSpill);
          if (is_staged) {
            const int64_t hits = GetDecodeLoops(target).count(words, count);
            if (!reader) std::memcpy(stage, from + hit * width, hits * width);
            if (reader && hits != 0) reader->Read(from, hit, hits, stage);
            from = stage;
          } else if (!repeats) {
            from += hit * width;
          }
          const int64_t at = word * 64 * width;
          const bool blends = data != out && word < whole_words;
          if (data != out && !blends)
            std::memcpy(out + at, data + at, bitmap.size % 64 * width);
          const uint8_t* const next =
              blends ? blend(data + at, words, count, from, out + at)
                     : in_place(words, count, from, out + at);
          hit += (next - from) >> Log2(width);
        }
      });
}

}  // namespace pluck::internal
