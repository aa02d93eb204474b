#include "pluck/kernels/plan/keep_rows.h"

#include <algorithm>
#include <cstring>

#include "absl/numeric/bits.h"
#include "pluck/kernels/plan/checks.h"
#include "pluck/kernels/plan/select_rows.h"
#include "pluck/kernels/plan/tasks.h"
#include "pluck/kernels/plan/walk.h"

namespace pluck::internal {
namespace {

class BitmapPicks final : public Picks {
 public:
  BitmapPicks(const Context& context, const Bitmap& bitmap, const Walk& rows)
      : loops_(GetDecodeLoops(TargetOf(context))),
        bitmap_(bitmap),
        rows_(rows) {}

  bool Resolve(int64_t first, int64_t count, Block& block) override {
    block.fill_count = 0;
    int64_t chunk = bitmap_.ChunkOf(first);
    for (int64_t done = 0; done < count; ++chunk) {
      const int64_t part =
          std::min(count - done, bitmap_.HitsBefore(chunk + 1) - first - done);
      if (part != 0)
        ResolveInChunk(chunk, first + done - bitmap_.HitsBefore(chunk), part,
                       block.offsets + done);
      done += part;
    }
    return true;
  }

 private:
  void ResolveInChunk(int64_t chunk, int64_t skip, int64_t count,
                      int64_t* offsets) const {
    const bool to_the_end = skip + count == bitmap_.HitsBefore(chunk + 1) -
                                                bitmap_.HitsBefore(chunk);
    int64_t word = bitmap_.FirstWord(chunk);
    if (skip != 0)
      word += static_cast<int64_t>(loops_.seek(bitmap_.words() + word, skip));
    int64_t last = skip + count - 1;
    const int64_t words =
        to_the_end
            ? bitmap_.FirstWord(chunk + 1) - word
            : static_cast<int64_t>(loops_.seek(bitmap_.words() + word, last)) +
                  1;
    // The first and the last word may hold other hits too.
    uint16_t positions[Block::kCapacity + 2 * int64_t{64} + kSpill];
    loops_.decode(bitmap_.words() + word, words,
                  bitmap_.DecodingOf(chunk, words), positions);
    const int64_t stride = rows_.line_stride();
    if (rows_.IsLine(stride)) {
      for (int64_t i = 0; i < count; ++i)
        offsets[i] = (word * 64 + positions[skip + i]) * stride;
    } else {
      for (int64_t i = 0; i < count; ++i)
        offsets[i] = rows_.Offset(word * 64 + positions[skip + i]);
    }
  }

  const DecodeLoops& loops_;
  const Bitmap& bitmap_;
  const Walk& rows_;
};

// Contiguous rows of 1, 2, 4 or 8 bytes, many of them kept: whole vectors are
// loaded and compressed.
void KeepDenseRows(const Context& context, const uint8_t* in, int64_t rows,
                   int64_t width, const Bitmap& bitmap, uint8_t* out) {
  constexpr int64_t kStageBytes = 8192;
  const auto compress =
      GetDecodeLoops(TargetOf(context))
          .compress[absl::countr_zero(static_cast<uint64_t>(width))];
  const CopyLoops& copy = GetCopyLoops(TargetOf(context));
  const bool stream =
      bitmap.hits() * width >= TuningOf(context).stream_min_bytes;
  const int64_t step = kStageBytes / 64 / width;
  const int64_t whole_words = rows / 64;

  bitmap.ForEachChunkRange(
      bitmap.hits(), 64 * width, width, [&](int64_t begin, int64_t end) {
        alignas(kCacheLine) uint8_t stage[kStageBytes + kSpill];
        uint8_t* to = out + bitmap.HitsBefore(begin) * width;
        uint8_t* const limit = out + bitmap.HitsBefore(end) * width;
        const int64_t last = std::min(whole_words, bitmap.FirstWord(end));
        for (int64_t word = bitmap.FirstWord(begin); word < last;
             word += step) {
          const uint8_t* const from = in + word * 64 * width;
          const int64_t words = std::min(step, last - word);
          // The loop spills, which only this task's own output may suffer.
          if (!stream && limit - to >= static_cast<int64_t>(sizeof(stage))) {
            to = compress(from, bitmap.words() + word, words, to);
            continue;
          }
          const size_t bytes =
              compress(from, bitmap.words() + word, words, stage) - stage;
          stream ? copy.stream_bytes(stage, bytes, to)
                 : void(std::memcpy(to, stage, bytes));
          to += bytes;
        }
        // What is left comes from a word that the data does not fill.
        for (uint64_t bits = to < limit ? bitmap.words()[whole_words] : 0;
             bits != 0; bits &= bits - 1, to += width) {
          std::memcpy(to,
                      in + (whole_words * 64 + absl::countr_zero(bits)) * width,
                      width);
        }
        if (stream) copy.flush_streams();
      });
}

}  // namespace

absl::Status KeepRows(const Context& context, const TensorView& data,
                      size_t begin, size_t end, const Bitmap& bitmap,
                      const MutableTensorView& out) {
  if (out.size() == 0) return absl::OkStatus();
  const Walk rows(data, begin, end);
  const int64_t width =
      data.shape().SizeFromDimension(end) * UnitsPerElement(data.type());
  if (IsPlain(data.type()) && data.is_contiguous() &&
      data.shape().SizeToDimension(begin) == 1 && width <= 8 &&
      absl::has_single_bit(static_cast<uint64_t>(width)) &&
      bitmap.hits() >=
          bitmap.size() / 64 * TuningOf(context).sparse_word_bits) {
    KeepDenseRows(context, static_cast<const uint8_t*>(data.data()),
                  rows.size(), width, bitmap,
                  static_cast<uint8_t*>(out.data()));
    return absl::OkStatus();
  }
  BitmapPicks picks(context, bitmap, rows);
  return SelectRows(context, {data, begin, end, bitmap.hits()}, picks, out);
}

}  // namespace pluck::internal
