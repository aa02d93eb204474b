// Copies elements that are narrower than a byte, and walks bits. Positions
// count bits, from the low bit of the first byte.

#ifndef PLUCK_KERNELS_INTERNAL_LAYOUT_PACKED_BITS_H_
#define PLUCK_KERNELS_INTERNAL_LAYOUT_PACKED_BITS_H_

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "absl/numeric/bits.h"
#include "pluck/kernels/internal/simd/copy_loops.h"

namespace pluck::internal {

// Calls visit(i) for each set bit i below `count`.
template <typename Visit>
void ForEachSetBit(const uint64_t* bits, int64_t count, const Visit& visit) {
  for (int64_t first = 0; first < count; first += 64) {
    for (uint64_t word = bits[first / 64]; word != 0; word &= word - 1) {
      const int64_t i = first + absl::countr_zero(word);
      if (i >= count) return;
      visit(i);
    }
  }
}

// Reads up to 8 bits.
inline unsigned ReadBits(const uint8_t* from, int64_t bit, int count) {
  const int shift = static_cast<int>(bit % 8);
  unsigned bits = from[bit / 8];
  if (shift + count > 8) bits |= unsigned{from[bit / 8 + 1]} << 8;
  return (bits >> shift) & ((1U << count) - 1);
}

// Writes bits that lie within one byte. Its other bits stay.
inline void WriteBits(unsigned bits, int count, uint8_t* to, int64_t bit) {
  const int shift = static_cast<int>(bit % 8);
  const unsigned mask = ((1U << count) - 1) << shift;
  to[bit / 8] = static_cast<uint8_t>((to[bit / 8] & ~mask) | bits << shift);
}

inline void CopyBits(const CopyLoops& loops, const uint8_t* from,
                     int64_t from_bit, int64_t count, uint8_t* to,
                     int64_t to_bit) {
  const int head = static_cast<int>(std::min(count, -to_bit & 7));
  if (head != 0) WriteBits(ReadBits(from, from_bit, head), head, to, to_bit);
  from_bit += head;
  to_bit += head;
  const int64_t bytes = (count - head) / 8;
  const int shift = static_cast<int>(from_bit % 8);
  if (bytes != 0 && shift == 0) {
    std::memcpy(to + to_bit / 8, from + from_bit / 8, bytes);
  } else if (bytes != 0) {
    loops.shift_bytes(from + from_bit / 8, shift, bytes, to + to_bit / 8);
  }
  const int tail = static_cast<int>((count - head) % 8);
  if (tail != 0) {
    WriteBits(ReadBits(from, from_bit + bytes * 8, tail), tail, to,
              to_bit + bytes * 8);
  }
}

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_LAYOUT_PACKED_BITS_H_
