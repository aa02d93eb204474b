// Copies, combines and counts the words of bitmaps.

#define PLUCK_SKIPPED_TARGETS PLUCK_BYTE_SHUFFLE_TARGETS
#include "pluck/dispatch/compiled_targets.h"

#include <algorithm>

#include "pluck/kernels/internal/simd/bit_loops.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/internal/simd/pluck_bit_loops.cc"
#include "hwy/foreach_target.h"
#include "kernels/internal/simd/pluck_common-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {
namespace {

HWY_INLINE int64_t SetBitsOf(uint64_t word) {
  return static_cast<int64_t>(hwy::PopCount(word));
}

// `make(d, i)` is the vector of the words from i on.
template <class Make>
HWY_INLINE int64_t WriteWords(size_t words, uint64_t* out, const Make& make) {
  size_t i = 0;
  const auto write = [&](auto d) HWY_ATTR {
    for (; i + hn::Lanes(d) <= words; i += hn::Lanes(d))
      hn::StoreU(make(d, i), d, out + i);
  };
  write(LineTag<uint64_t>());
  write(hn::CappedTag<uint64_t, 1>());
  int64_t hits = 0;
  HWY_UNROLL(4)
  for (i = 0; i < words; ++i) hits += SetBitsOf(out[i]);
  return hits;
}

template <BitOperation kOperation>
int64_t Combine(const uint64_t* a, const uint64_t* b, size_t words,
                uint64_t* out) {
  return WriteWords(words, out, [&](auto d, size_t i) HWY_ATTR {
    const auto left = hn::LoadU(d, a + i);
    if (kOperation == BitOperation::kNot) return hn::Not(left);
    const auto right = hn::LoadU(d, b + i);
    return kOperation == BitOperation::kAnd ? hn::And(left, right)
                                            : hn::Or(left, right);
  });
}

// A second load, one byte later, supplies the high bits that the shift leaves
// out. The two loads agree wherever they overlap.
int64_t Copy(const uint8_t* in, int shift, size_t words, uint64_t* out) {
  const int later = shift != 0 ? 1 : 0;
  return WriteWords(words, out, [&](auto d, size_t i) HWY_ATTR {
    return hn::Or(
        hn::ShiftRightSame(LoadBytes(d, in + 8 * i), shift),
        hn::ShiftLeftSame(LoadBytes(d, in + 8 * i + later), 8 * later - shift));
  });
}

// The 64 bits from `bit` on. The second shift is in two steps, as it may be 64.
HWY_INLINE uint64_t WordAt(const uint64_t* words, int64_t bit) {
  const uint64_t* const at = words + (bit >> 6);
  return at[0] >> (bit & 63) | at[1] << 1 << (63 - (bit & 63));
}

void CountRows(const BitMatrix& bits, int64_t* totals) {
  const BitMatrix m = bits;  // No store below can alias this.
  for (int64_t row = 0; row < m.rows; ++row) {
    const int64_t begin = m.first + row * m.stride;
    if (m.columns <= 64) {
      totals[row] += SetBitsOf(LowBits(WordAt(m.words, begin), m.columns));
      continue;
    }
    const int64_t last = begin + m.columns - 1;
    int64_t hits = SetBitsOf(m.words[begin >> 6] >> (begin & 63)) +
                   SetBitsOf(m.words[last >> 6] << (63 - (last & 63)));
    for (int64_t word = (begin >> 6) + 1; word < last >> 6; ++word)
      hits += SetBitsOf(m.words[word]);
    totals[row] += hits;
  }
}

// Counts in a byte for each column, which is added to the total before it can
// overflow.
void CountColumns(const BitMatrix& bits, int64_t* totals) {
  const BitMatrix m = bits;
  PLUCK_PRECONDITION(m.columns <= kMostCountedColumns);
  constexpr int64_t kMostRows = 255;
  const LineTag<uint8_t> d;
  alignas(kLine) uint8_t counts[kMostCountedColumns];
  for (int64_t done = 0; done < m.rows; done += kMostRows) {
    for (int64_t column = 0; column < m.columns; column += 64)
      std::memset(counts + column, 0, 64);
    for (int64_t row = done; row < std::min(m.rows, done + kMostRows); ++row) {
      for (int64_t column = 0; column < m.columns; column += 64) {
        const uint64_t word =
            WordAt(m.words, m.first + row * m.stride + column);
        HWY_UNROLL(4)
        for (size_t i = 0; i < 64; i += hn::Lanes(d)) {
          const auto minus_ones = hn::VecFromMask(d, MaskOfBits(d, word >> i));
          uint8_t* const at = counts + column + i;
          hn::Store(hn::Sub(hn::Load(d, at), minus_ones), d, at);
        }
      }
    }
    int64_t column = 0;
    const auto add = [&](auto wide) HWY_ATTR {
      const hn::Rebind<uint8_t, decltype(wide)> narrow;
      const auto lanes = static_cast<int64_t>(hn::Lanes(wide));
      for (; column + lanes <= m.columns; column += lanes) {
        const auto more =
            hn::PromoteTo(wide, hn::LoadU(narrow, counts + column));
        hn::StoreU(hn::Add(hn::LoadU(wide, totals + column), more), wide,
                   totals + column);
      }
    };
    add(LineTag<int64_t>());
    add(hn::CappedTag<int64_t, 1>());
  }
}

constexpr BitLoops kLoops = {
    {Combine<BitOperation::kAnd>, Combine<BitOperation::kOr>,
     Combine<BitOperation::kNot>},
    Copy,
    CountRows,
    CountColumns};

}  // namespace
}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pluck::internal {
PLUCK_DEFINE_GETTER(BitLoops)
}  // namespace pluck::internal
#endif
