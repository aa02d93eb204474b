#include "pluck/kernels/plan/bitmap.h"

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <string>

#include "absl/numeric/bits.h"
#include "pluck/base/status.h"
#include "pluck/kernels/plan/tasks.h"
#include "pluck/kernels/plan/walk.h"

namespace pluck::internal {
namespace {

// Tests the elements of an input in the order of a walk.
class Scanner {
 public:
  Scanner(const TensorView& x, const Walk& order, const HitTest& test)
      : data_(static_cast<const uint8_t*>(x.data())),
        bits_(x.type()->BitWidth()),
        order_(order),
        test_(test),
        contiguous_(order.IsLine(UnitsPerElement(x.type()))) {}

  int64_t CountTasksFor(const Context& context, int64_t pieces) const {
    const double bytes = contiguous_ ? static_cast<double>(bits_) / 8 : 16;
    return CountTasks(context, static_cast<double>(order_.size()) * bytes,
                      pieces);
  }

  // Writes the words [begin, end) to `out`, and returns their hits.
  int64_t Scan(int64_t begin, int64_t end, uint64_t* out) const {
    const int64_t last = std::min(end * 64, order_.size());
    if (test_.loop == nullptr) return ScanStrings(begin * 64, last, out);
    int64_t hits = 0;
    int64_t word = begin;
    if (contiguous_) {
      word = last / 64;
      hits =
          test_.loop(data_ + begin * 8 * bits_, word - begin, test_.bits, out);
    }
    for (; word < end; word += kCopyWords) {
      hits += ScanCopy(word * 64, std::min(kCopyWords * 64, last - word * 64),
                       out + (word - begin));
    }
    return hits;
  }

 private:
  static constexpr int64_t kCopyWords = 8;

  // Strided elements, and a last word that the input does not fill.
  int64_t ScanCopy(int64_t first, int64_t count, uint64_t* out) const {
    alignas(kCacheLine) uint8_t copy[kCopyWords * 64 * 16];
    const int64_t words = DivideUp(count, 64);
    const int64_t bytes = DivideUp(count * bits_, 8);
    if (contiguous_) {
      std::memcpy(copy, data_ + first / 8 * bits_, bytes);
    } else {
      order_.Read(data_, bits_ / 8, first, count, copy);
    }
    std::memset(copy + bytes, 0, words * 8 * bits_ - bytes);
    const int64_t hits = test_.loop(copy, words, test_.bits, out);
    if (count % 64 == 0) return hits;
    const uint64_t padding = out[words - 1] & (~uint64_t{0} << count % 64);
    out[words - 1] ^= padding;
    return hits - absl::popcount(padding);
  }

  int64_t ScanStrings(int64_t first, int64_t last, uint64_t* out) const {
    std::fill_n(out, DivideUp(last - first, 64), 0);
    int64_t hits = 0;
    for (int64_t i = 0; i < last - first; ++i) {
      const auto* text = reinterpret_cast<const std::string*>(
          data_ + order_.Offset(first + i));
      if (text->empty()) continue;
      out[i / 64] |= uint64_t{1} << i % 64;
      ++hits;
    }
    return hits;
  }

  const uint8_t* const data_;
  const int64_t bits_;
  const Walk& order_;
  const HitTest& test_;
  const bool contiguous_;
};

}  // namespace

Bitmap::~Bitmap() {
  if (allocated_bytes_ != 0)
    Access::AllocatorOf(context_)->Deallocate(words_, allocated_bytes_);
}

absl::Status Bitmap::Scan(const char* name, const TensorView& x,
                          const Comparison* comparison) {
  PLUCK_ASSIGN_OR_RETURN(const HitTest test,
                         PlanHitTest(context_, name, x, comparison));
  const Tuning& tuning = TuningOf(context_);
  size_ = x.size();
  word_count_ = DivideUp(size_, 64);
  chunk_words_ = tuning.chunk_words;
  chunks_ = DivideUp(word_count_, chunk_words_);

  if (const int64_t needed = word_count_ + chunks_ + 1; needed > kInlineWords) {
    const size_t bytes = needed * sizeof(uint64_t);
    words_ =
        static_cast<uint64_t*>(Access::AllocatorOf(context_)->Allocate(bytes));
    if (words_ == nullptr) {
      return absl::ResourceExhaustedError(absl::StrCat(
          "cannot allocate ", bytes, " bytes of scratch to scan ", x.shape()));
    }
    allocated_bytes_ = bytes;
  }
  hits_before_ = reinterpret_cast<int64_t*>(words_ + word_count_);
  hits_before_[0] = 0;
  if (size_ == 0) return absl::OkStatus();

  const Walk order(x);
  const Scanner scanner(x, order, test);
  const int64_t tasks = scanner.CountTasksFor(context_, chunks_);
  scanned_in_parallel_ = tasks > 1;
  ForEachRange(context_, tasks, chunks_, 1, [&](int64_t begin, int64_t end) {
    for (int64_t chunk = begin; chunk < end; ++chunk) {
      hits_before_[chunk + 1] = scanner.Scan(
          FirstWord(chunk), FirstWord(chunk + 1), words_ + FirstWord(chunk));
    }
  });
  std::partial_sum(hits_before_, hits_before_ + chunks_ + 1, hits_before_);
  return absl::OkStatus();
}

int64_t Bitmap::ChunkOf(int64_t hit) const {
  return std::upper_bound(hits_before_, hits_before_ + chunks_, hit) -
         hits_before_ - 1;
}

int64_t Bitmap::LastHit() const {
  if (hits() == 0) return -1;
  int64_t word = FirstWord(ChunkOf(hits() - 1) + 1) - 1;
  while (words_[word] == 0) --word;
  return word * 64 + 63 - absl::countl_zero(words_[word]);
}

Decoding Bitmap::DecodingOf(int64_t chunk, int64_t words) const {
  const int64_t all_hits = HitsBefore(chunk + 1) - HitsBefore(chunk);
  const int64_t all_words = FirstWord(chunk + 1) - FirstWord(chunk);
  // Rounded down, so that only a full chunk is taken for one.
  const int64_t hits =
      words == all_words ? all_hits : all_hits * words / all_words;
  const Tuning& tuning = TuningOf(context_);
  return {static_cast<size_t>(hits),
          static_cast<size_t>(tuning.sparse_word_bits),
          tuning.compress_decoder != 0};
}

void Bitmap::ForEachChunkRange(
    int64_t hits, int64_t bytes_per_word, int64_t bytes_per_hit,
    absl::FunctionRef<void(int64_t, int64_t)> body) const {
  if (hits == 0) return;
  const int64_t chunks = ChunkOf(hits - 1) + 1;
  const auto cost_before = [&](int64_t chunk) {
    return static_cast<double>(FirstWord(chunk)) *
               static_cast<double>(bytes_per_word) +
           static_cast<double>(HitsBefore(chunk)) *
               static_cast<double>(bytes_per_hit);
  };
  const double cost = cost_before(chunks);
  const int64_t tasks =
      CountTasks(context_, cost, chunks, scanned_in_parallel_);
  if (tasks == 1) return body(0, chunks);
  const auto first_chunk = [&](int64_t task) {
    const double due =
        cost * static_cast<double>(task) / static_cast<double>(tasks);
    if (task == tasks) return chunks;
    return std::partition_point(hits_before_, hits_before_ + chunks,
                                [&](const int64_t& entry) {
                                  return cost_before(&entry - hits_before_) <
                                         due;
                                }) -
           hits_before_;
  };
  ForEachRange(context_, tasks, tasks, 1, [&](int64_t begin, int64_t end) {
    body(first_chunk(begin), first_chunk(end));
  });
}

absl::StatusOr<int64_t> CountHits(const Context& context, const TensorView& x,
                                  const Comparison* comparison) {
  PLUCK_ASSIGN_OR_RETURN(const HitTest test,
                         PlanHitTest(context, "x", x, comparison));
  if (x.size() == 0) return 0;

  // Order does not matter to a count: memory's own is the fastest, and a
  // broadcast dimension only multiplies.
  const Strides strides(x);
  const size_t rank = x.shape().NumDimensions();
  size_t dims[kMaxRank];
  std::iota(dims, dims + rank, 0);
  std::sort(dims, dims + rank, [&](size_t a, size_t b) {
    return std::abs(strides[a]) > std::abs(strides[b]);
  });
  Walk order;
  for (size_t i = 0; i < rank && strides[dims[i]] != 0; ++i)
    order.Push(x.shape()[dims[i]], strides[dims[i]]);

  const Scanner scanner(x, order, test);
  const int64_t words = DivideUp(order.size(), 64);
  std::atomic<int64_t> total = 0;
  ForEachRange(context, scanner.CountTasksFor(context, words), words, 1,
               [&](int64_t begin, int64_t end) {
                 uint64_t unused[kMaxChunkWords];
                 int64_t hits = 0;
                 for (; begin < end; begin += kMaxChunkWords) {
                   hits += scanner.Scan(
                       begin, std::min(end, begin + kMaxChunkWords), unused);
                 }
                 total.fetch_add(hits, std::memory_order_relaxed);
               });
  return total.load() * (x.size() / order.size());
}

}  // namespace pluck::internal
