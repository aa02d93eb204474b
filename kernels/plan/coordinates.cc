#include "pluck/kernels/plan/coordinates.h"

#include <algorithm>

#include "pluck/kernels/plan/tasks.h"

namespace pluck::internal {
namespace {

// Hits are listed this many at a time, so that the lists stay in the first
// cache.
constexpr int64_t kBatch = 4096;
constexpr int64_t kSpare = kSpill / sizeof(uint16_t);

// A position within a chunk plus a coordinate below this fits in 15 bits.
constexpr int64_t kShortDim = kMaxChunkWords * 64;

// Shorter runs of output are mostly partial lines, which stream badly.
constexpr int64_t kStreamRun = 128;

constexpr uint16_t kZeros[kBatch + kSpare] = {};

class CoordinateWriter {
 public:
  CoordinateWriter(const Bitmap& bitmap, const TensorShape& shape,
                   const NonZeroOptions& options, const MutableTensorView& out)
      : bitmap_(bitmap),
        loops_(GetDecodeLoops(TargetOf(bitmap.context()))),
        size_(bitmap.size()),
        dims_(options.layout == Layout::kFlat ? absl::MakeConstSpan(&size_, 1)
                                              : shape.GetDims()),
        rank_(static_cast<int64_t>(dims_.size())),
        interleaved_(options.layout == Layout::kCountByRank && rank_ > 1),
        capacity_(options.capacity.value_or(bitmap.hits())),
        hits_(std::min(capacity_, bitmap.hits())),
        width_(static_cast<int64_t>(out.type()->Size())),
        widen_(width_ == 4 ? loops_.widen_to_32 : loops_.widen_to_64),
        out_(static_cast<uint8_t*>(out.data())),
        stream_(out.size() * width_ >=
                TuningOf(bitmap.context()).stream_min_bytes) {
    if (size_ == 0) return;  // The other dimensions may overflow.
    for (int64_t k = rank_ - 1, slab = 1; k > 0 && long_slab_ == 0; --k) {
      slab *= dims_[k];
      if (dims_[k] > kShortDim) long_slab_ = slab;
    }
  }

  void WriteHits() const {
    // Skipping a word costs about as much as moving 8 bytes, and listing a
    // hit 8.
    bitmap_.ForEachChunkRange(
        hits_, 8, rank_ * width_ + 8, [&](int64_t begin, int64_t end) {
          for (int64_t chunk = begin; chunk < end; ++chunk) WriteChunk(chunk);
          Flush();
        });
  }

  void FillTheRest(int64_t fill) const {
    const Context& context = bitmap_.context();
    const int64_t rest = capacity_ - hits_;
    if (rest == 0) return;
    const int64_t tasks =
        CountTasks(context, static_cast<double>(rest * rank_ * width_), rest);
    ForEachRange(context, tasks, rest, 1, [&](int64_t begin, int64_t end) {
      for (int64_t at = hits_ + begin; at < hits_ + end; at += kBatch) {
        const int64_t count = std::min(kBatch, hits_ + end - at);
        for (int64_t k = 0; k < rank_; ++k) {
          Widen(kZeros, count, &fill, 1,
                interleaved_ ? at * rank_ + k * count : k * capacity_ + at);
        }
      }
      Flush();
    });
  }

 private:
  void WriteChunk(int64_t chunk) const {
    int64_t hit = bitmap_.HitsBefore(chunk);
    const int64_t last = std::min(hits_, bitmap_.HitsBefore(chunk + 1));
    const int64_t end = bitmap_.FirstWord(chunk + 1);
    const bool fits = bitmap_.HitsBefore(chunk + 1) - hit <= kBatch;
    alignas(kCacheLine) uint16_t positions[kBatch + kSpare];
    for (int64_t word = bitmap_.FirstWord(chunk); hit < last;) {
      const int64_t words =
          fits ? end - word : std::min(kBatch / 64, end - word);
      const auto found = static_cast<int64_t>(
          loops_.decode(bitmap_.words() + word, words,
                        bitmap_.DecodingOf(chunk, words), positions));
      WritePositions(word * 64, positions, std::min(found, last - hit), hit);
      hit += found;
      word += words;
    }
  }

  // Cuts the list wherever a long dimension starts again, and for high ranks.
  void WritePositions(int64_t base, const uint16_t* positions, int64_t count,
                      int64_t hit) const {
    if (rank_ == 1) return Widen(positions, count, &base, 1, hit);
    const int64_t most = interleaved_ ? kBatch / rank_ / 16 * 16 : kBatch;
    for (const uint16_t* const end = positions + count; positions < end;
         positions += count, hit += count) {
      count = std::min(most, end - positions);
      if (long_slab_ != 0) {
        const int64_t first = base + positions[0];
        const int64_t next_slab =
            first - first % long_slab_ + long_slab_ - base;
        count = std::lower_bound(positions, positions + count, next_slab) -
                positions;
      }
      WriteBatch(base, positions, count, hit);
    }
  }

  // Each coordinate is the first hit's plus a 16-bit number. From the last
  // dimension on, those are remainders, until one holds the whole span of the
  // batch. The dimensions before that are constant.
  void WriteBatch(int64_t base, const uint16_t* positions, int64_t count,
                  int64_t hit) const {
    alignas(kCacheLine) uint16_t quotients[kBatch + kSpare];
    alignas(kCacheLine) uint16_t remainders[kBatch + (kMaxRank + 1) * kSpare];
    const uint16_t* rows[kMaxRank];
    int64_t adds[kMaxRank];
    uint16_t* unused = remainders;
    const uint16_t* steps = positions;  // Along this dimension, from `origin`.
    int64_t origin = positions[0];
    int64_t span = positions[count - 1] - origin;
    int64_t first = base + origin;
    for (int64_t k = rank_ - 1; k >= 0; --k) {
      const int64_t dim = dims_[k];
      const int64_t coordinate = k == 0 ? first : first % dim;
      first = k == 0 ? 0 : first / dim;
      if (span == 0 || dim == 1) {
        rows[k] = kZeros;
        adds[k] = coordinate;
      } else if (coordinate + span < dim) {
        rows[k] = steps;
        adds[k] = coordinate - origin;
        span = 0;
      } else {
        loops_.divide(steps, count, static_cast<uint16_t>(coordinate - origin),
                      static_cast<uint16_t>(dim), quotients, unused);
        rows[k] = unused;
        adds[k] = 0;
        if (interleaved_) unused += DivideUp(count, 32) * 32;
        steps = quotients;
        origin = 0;
        span = (coordinate + span) / dim;
      }
      if (!interleaved_)
        Widen(rows[k], count, &adds[k], 1, k * capacity_ + hit);
    }
    if (interleaved_) {
      alignas(kCacheLine) uint16_t tuples[kBatch + 4 * kSpare];
      loops_.interleave(rows, rank_, count, tuples);
      Widen(tuples, count * rank_, adds, rank_, hit * rank_);
    }
  }

  void Widen(const uint16_t* in, int64_t count, const int64_t* adds,
             int64_t period, int64_t at) const {
    widen_({in, static_cast<size_t>(count), adds, static_cast<size_t>(period),
            out_ + at * width_, stream_ && count >= kStreamRun});
  }

  void Flush() const {
    if (stream_) GetCopyLoops(TargetOf(bitmap_.context())).flush_streams();
  }

  const Bitmap& bitmap_;
  const DecodeLoops& loops_;
  const int64_t size_;
  const absl::Span<const int64_t> dims_;
  const int64_t rank_;
  const bool interleaved_;
  const int64_t capacity_;
  const int64_t hits_;
  const int64_t width_;
  void (*const widen_)(const Widening&);
  uint8_t* const out_;
  const bool stream_;
  // The elements from the innermost long dimension on, unless it is the first.
  int64_t long_slab_ = 0;
};

}  // namespace

void WriteCoordinates(const Bitmap& bitmap, const TensorShape& shape,
                      const NonZeroOptions& options,
                      const MutableTensorView& out) {
  if (out.size() == 0) return;
  const CoordinateWriter writer(bitmap, shape, options, out);
  writer.WriteHits();
  writer.FillTheRest(options.fill);
}

}  // namespace pluck::internal
