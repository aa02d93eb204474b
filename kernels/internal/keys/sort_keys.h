// A stable radix sort of keys and their positions, from the best key down.

#ifndef PLUCK_KERNELS_INTERNAL_KEYS_SORT_KEYS_H_
#define PLUCK_KERNELS_INTERNAL_KEYS_SORT_KEYS_H_

#include <cstddef>
#include <cstdint>

#include "pluck/kernels/internal/call/scratch.h"
#include "pluck/kernels/internal/simd/keys.h"

namespace pluck::internal {

class KeySorter {
 public:
  // For lists of up to `most` keys, which is below 2^32.
  KeySorter(int64_t most, Scratch& scratch);

  // Sorts the positions. Unless `moves_keys`, the keys are left in any order.
  // Key is int32_t or int64_t.
  template <typename Key>
  void Sort(const KeyList<Key>& list, bool moves_keys = false) const;

 private:
  uint64_t* SortItems(size_t count, int bits) const;

  // An item is 32 bits of a key, above the key's place in the list.
  uint64_t* const items_;
  uint64_t* const spare_;
  uint32_t* const counts_;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_KEYS_SORT_KEYS_H_
