// Loops that find the best elements of a row. See loops.h. They need the
// default floating-point mode. Internal.
//
// Each element has a key: a signed integer that is larger if the element is
// better. Elements of up to 4 bytes have keys and positions of int32, and
// elements of 8 bytes have int64.

#ifndef PLUCK_KERNELS_INTERNAL_SIMD_RANK_LOOPS_H_
#define PLUCK_KERNELS_INTERNAL_SIMD_RANK_LOOPS_H_

#include <cstddef>
#include <cstdint>

#include "pluck/kernels/internal/simd/keys.h"
#include "pluck/kernels/internal/simd/loops.h"

namespace pluck::internal {

// Appends to a list the elements whose keys are at least `least`.
template <typename Key>
struct Filtering {
  const uint8_t* elements;
  size_t count;
  Key first_position;
  Key least;
  // If not null, the maxima of all the whole blocks. A block whose maxima are
  // too low is not read.
  const Key* maxima;
  size_t group;
  // The loop stops after the block that brings the list to this many.
  size_t full;
};

// Some rows of a matrix, and room for their results.
struct RowsToRank {
  const uint8_t* first;
  size_t rows;
  size_t length;
  int64_t stride;           // Of whichever dimension is not contiguous.
  bool prefetches = false;  // Read only where one rank is wanted.
};

// Each array of keys has kSpill bytes after it, which a loop may overwrite.
template <typename Key>
struct RankLoops {
  struct OfElements {
    // A block is `group` times `lanes` elements, and has `lanes` maxima. Each
    // is the best key of `group` of its elements. `group` is a power of two
    // from 4 to 64.
    void (*maxima)(const KeyRule& rule, const uint8_t* elements, size_t blocks,
                   size_t group, bool prefetches, Key* out);

    // Returns the number of elements that it has dealt with.
    size_t (*filter)(const KeyRule& rule, const Filtering<Key>& work,
                     KeyList<Key>& list);

    // The position of the first best element of each contiguous row.
    void (*best_of_rows)(const KeyRule& rule, const RowsToRank& rows,
                         Key* positions);

    // For at least `lanes` rows whose first elements are contiguous. Sets
    // positions[rank * pitch + row] for the ranks below `k`. `keys` is scratch
    // of the same size, and `pitch` is a multiple of `lanes`.
    void (*across_rows)(const KeyRule& rule, const RowsToRank& rows, size_t k,
                        size_t pitch, Key* keys, Key* positions);
  };

  size_t lanes;  // The keys in a vector.

  // By [KeyKind][log2 of an element's bytes].
  OfElements of[kKeyKinds][4];

  size_t (*count_at_least)(Key* keys, size_t count, Key least);

  // out[i] is the best of keys[i], keys[i + size] and so on. Both `count` and
  // `size` are multiples of `lanes`.
  void (*fold)(const Key* keys, size_t count, size_t size, Key* out);

  // The key that is number `k` from the best, counting from 1. `scratch` has
  // room for all the keys, and may be the keys themselves.
  Key (*kth)(Key* keys, size_t count, size_t k, Key* scratch);

  // Leaves the best `k` in their order. The worst of them has the key `kth`.
  void (*keep)(KeyList<Key>& list, size_t k, Key kth);

  // Writes the positions in the order of a stable sort, best first. The time is
  // quadratic.
  void (*sort_few)(const KeyList<Key>& list, Key* positions);

  // Puts each column of a matrix in ascending order. `pitch`, the length of a
  // line, is a multiple of `lanes`.
  void (*sort_columns)(Key* keys, size_t lines, size_t pitch);
};

const RankLoops<int32_t>& GetNarrowRankLoops(int64_t target);
const RankLoops<int64_t>& GetWideRankLoops(int64_t target);

template <typename Key>
const RankLoops<Key>& GetRankLoops(int64_t target) {
  if constexpr (sizeof(Key) == 4) {
    return GetNarrowRankLoops(target);
  } else {
    return GetWideRankLoops(target);
  }
}

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_RANK_LOOPS_H_
