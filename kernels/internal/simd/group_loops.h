// Loops that turn elements into keys, number the distinct keys, and add up
// counts. See loops.h. Internal.

#ifndef PLUCK_KERNELS_INTERNAL_SIMD_GROUP_LOOPS_H_
#define PLUCK_KERNELS_INTERNAL_SIMD_GROUP_LOOPS_H_

#include <cstddef>
#include <cstdint>

#include "pluck/kernels/internal/simd/keys.h"
#include "pluck/kernels/internal/simd/loops.h"

namespace pluck::internal {

struct KeyRange {
  // How far the highest key is above the lowest, if there is a key.
  uint64_t span() const {
    return static_cast<uint64_t>(highest) - static_cast<uint64_t>(lowest);
  }

  int64_t lowest = INT64_MAX;
  int64_t highest = INT64_MIN;
};

// Has a bit for each key of a range, from the highest key down.
struct KeyBitmap {
  static constexpr int kWordBits = 32;
  struct Word {
    uint32_t bits;
    uint32_t before;  // The set bits in earlier words.
  };

  Word* words;
  int64_t highest;
  uint64_t span;  // A key outside the range counts as the lowest.
};

struct GroupLoops {
  // By [KeyKind][log2 of an element's bytes]. It may write kSpill bytes past
  // the keys.
  void (*to_keys[kKeyKinds][4])(const KeyRule& rule, const uint8_t* elements,
                                size_t count, int64_t* keys);

  void (*extend)(const int64_t* keys, size_t count, KeyRange& range);

  // Sets the keys' bits. By [whether other threads may be doing so too]. The
  // second loop is also the faster if nearly every bit is set already.
  void (*mark[2])(const int64_t* keys, size_t count, const KeyBitmap& bitmap);

  // Sets `before` in each word, and returns the number of set bits.
  uint32_t (*count_bits)(KeyBitmap::Word* words, size_t count);

  // The set bits before each key's own, but no more than `most`.
  void (*rank)(const int64_t* keys, size_t count, const KeyBitmap& bitmap,
               uint32_t most, uint32_t* ranks);

  // to[i] += from[i]. Returns the sum of `from`, which fits 32 bits. `to` may
  // be null.
  uint32_t (*add)(const uint32_t* from, size_t count, uint32_t* to);

  // Writes each number, or if there is a table its entry there. By [writes 8
  // bytes, not 4].
  void (*write[2])(const uint32_t* numbers, size_t count, const uint32_t* table,
                   uint8_t* to);
};

const GroupLoops& GetGroupLoops(int64_t target);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_GROUP_LOOPS_H_
