#include "pluck/kernels/internal/masks/run_scan.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <numeric>
#include <optional>
#include <string>

#include "absl/numeric/bits.h"
#include "pluck/base/precondition.h"
#include "pluck/dispatch/tasks.h"
#include "pluck/kernels/internal/layout/stack_array.h"

namespace pluck::internal {
namespace {

// The bytes in the widest element that can be tested, a complex128.
constexpr int64_t kWidestElement = 16;

// `buffer` has `count` elements of `bits` bits, and room to fill up their last
// word.
int64_t ScanBuffer(ScanLoops::Scan loop, const BitTest& test, uint8_t* buffer,
                   int64_t bits, int64_t count, uint64_t* out) {
  const int64_t words = DivideUp(count, 64);
  const int64_t bytes = DivideUp(count * bits, 8);
  std::memset(buffer + bytes, 0, words * 8 * bits - bytes);
  const int64_t hits = loop(buffer, words, test, 0, out);
  if (count % 64 == 0) return hits;
  const uint64_t padding = out[words - 1] & (~uint64_t{0} << count % 64);
  out[words - 1] ^= padding;
  return hits - absl::popcount(padding);
}

int64_t ScanInPlace(ScanLoops::Scan loop, const BitTest& test, size_t lookahead,
                    const uint8_t* in, int64_t bits, int64_t count,
                    uint64_t* out) {
  PLUCK_PRECONDITION(bits <= 8 * kWidestElement);
  const int64_t words = count / 64;
  const int64_t hits = words == 0 ? 0 : loop(in, words, test, lookahead, out);
  if (count % 64 == 0) return hits;
  if (words != 0 && bits >= 8) {
    // The last word's elements are tested together with those before them.
    loop(in + (count - 64) * (bits / 8), 1, test, 0, out + words);
    out[words] >>= 64 - count % 64;
    return hits + absl::popcount(out[words]);
  }
  // The loop would read past the input, so it gets a copy of the last word.
  alignas(kCacheLine) uint8_t copy[64 * kWidestElement];
  std::memcpy(copy, in + words * 8 * bits, DivideUp(count % 64 * bits, 8));
  return hits + ScanBuffer(loop, test, copy, bits, count % 64, out + words);
}

ScanLoops::Scan LoopOf(int64_t target, const HitRule& rule) {
  return rule.loop ? GetScanLoops(target).scan[static_cast<int>(*rule.loop)]
                   : nullptr;
}

// Tests the elements for any range of a bitmap's words. All tasks share one
// scanner.
class Scanner {
 public:
  Scanner(int64_t target, const ScanPlan& plan, const TensorView& x,
          const StridedLayout& elements, int64_t origin = 0)
      : plan_(plan),
        data_(static_cast<const uint8_t*>(x.data()) + origin),
        bits_(x.type()->BitWidth()),
        elements_(elements),
        loop_(LoopOf(target, plan.rule)) {
    if (plan.source == ScanSource::kCopied) {
      reader_.emplace(target, plan.read, elements, bits_ / 8);
    }
  }

  // Writes the words [begin, end) to `out`, and returns their hits.
  int64_t Scan(int64_t begin, int64_t end, uint64_t* out) const {
    const int64_t first = begin * 64;
    const int64_t count = std::min(end * 64, elements_.size()) - first;
    switch (plan_.source) {
      case ScanSource::kInPlace:
        return ScanInPlace(loop_, plan_.rule.test, plan_.prefetch_bytes,
                           data_ + first / 8 * bits_, bits_, count, out);
      case ScanSource::kCopied:
        return ScanCopies(first, count, out);
      case ScanSource::kLines:
        return CountByLines(first, count, out);
      case ScanSource::kStrings:
        break;
    }
    return ScanStrings(first, count, out);
  }

 private:
  int64_t ScanCopies(int64_t first, int64_t count, uint64_t* out) const {
    static_assert(kStageBytes % (64 * kWidestElement) == 0);
    PLUCK_STACK_ARRAY(uint8_t, copy,
                      std::min(kStageBytes, DivideUp(count, 64) * 8 * bits_));
    const int64_t step = kStageBytes * 8 / bits_;
    int64_t hits = 0;
    for (int64_t done = 0; done < count; done += step) {
      const int64_t part = std::min(step, count - done);
      reader_->Read(data_, first + done, part, copy);
      hits += ScanBuffer(loop_, plan_.rule.test, copy, bits_, part,
                         out + done / 64);
    }
    return hits;
  }

  // Each line overwrites the bits of the one before.
  int64_t CountByLines(int64_t first, int64_t count, uint64_t* unused) const {
    int64_t hits = 0;
    elements_.ForEachLine(
        first, count, [&](int64_t start, int64_t /*done*/, int64_t length) {
          hits += ScanInPlace(loop_, plan_.rule.test, plan_.prefetch_bytes,
                              data_ + start, bits_, length, unused);
          return true;
        });
    return hits;
  }

  int64_t ScanStrings(int64_t first, int64_t count, uint64_t* out) const {
    std::fill_n(out, DivideUp(count, 64), 0);
    int64_t hits = 0;
    for (int64_t i = 0; i < count; ++i) {
      const auto* text = reinterpret_cast<const std::string*>(
          data_ + elements_.Offset(first + i));
      if (text->empty()) continue;
      out[i / 64] |= uint64_t{1} << i % 64;
      ++hits;
    }
    return hits;
  }

  const ScanPlan& plan_;
  const uint8_t* const data_;
  const int64_t bits_;  // In an element.
  const StridedLayout& elements_;
  const ScanLoops::Scan loop_;
  std::optional<StridedReader> reader_;
};

}  // namespace

void RunScan(const Context& context, const ScanPlan& plan, const TensorView& x,
             const StridedLayout& elements, const Bitmap& bitmap) {
  PLUCK_PRECONDITION(bitmap.size == elements.size() &&
                     plan.source != ScanSource::kLines);
  const Scanner scanner(TargetOf(context), plan, x, elements);
  int64_t* const counts = bitmap.hits_before;
  ForEachRange(context, plan.tasks, bitmap.chunks, 1,
               [&](int64_t begin, int64_t end) {
                 for (int64_t chunk = begin; chunk < end; ++chunk) {
                   const int64_t word = bitmap.FirstWord(chunk);
                   counts[chunk + 1] = scanner.Scan(
                       word, bitmap.FirstWord(chunk + 1), bitmap.words + word);
                 }
               });
  std::partial_sum(counts, counts + bitmap.chunks + 1, counts);
}

int64_t RunSmallScan(int64_t target, const HitRule& rule, const TensorView& x,
                     uint64_t* words) {
  PLUCK_PRECONDITION(x.is_contiguous());
  return ScanInPlace(LoopOf(target, rule), rule.test, /*lookahead=*/0,
                     static_cast<const uint8_t*>(x.data()),
                     x.type()->BitWidth(), x.size(), words);
}

int64_t RunCount(const Context& context, const ScanPlan& plan,
                 const TensorView& x, const StridedLayout& elements,
                 int64_t origin) {
  const Scanner scanner(TargetOf(context), plan, x, elements, origin);
  std::atomic<int64_t> total = 0;
  ForEachRange(context, plan.tasks, DivideUp(elements.size(), 64), 1,
               [&](int64_t begin, int64_t end) {
                 uint64_t unused[kMaxChunkWords];
                 int64_t hits = 0;
                 for (; begin < end; begin += kMaxChunkWords) {
                   hits += scanner.Scan(
                       begin, std::min(end, begin + kMaxChunkWords), unused);
                 }
                 total.fetch_add(hits, std::memory_order_relaxed);
               });
  return total.load();
}

}  // namespace pluck::internal
