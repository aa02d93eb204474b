// Loops that check indices and work out offsets. See loops.h. Internal.

#ifndef PLUCK_KERNELS_INTERNAL_SIMD_INDEX_LOOPS_H_
#define PLUCK_KERNELS_INTERNAL_SIMD_INDEX_LOOPS_H_

#include <cstddef>
#include <cstdint>

#include "pluck/kernels/internal/simd/loops.h"

namespace pluck::internal {

// One axis that an index selects on.
struct IndexedAxis {
  int64_t size;
  int64_t stride;
  int64_t wrap;  // Added to a negative index: `size`, or 0 to leave it outside.
};

// What a loop does with an index that is outside its axis.
enum class Outside {
  kStop,  // Gives up.
  kClip,  // Takes the nearer end.
  kWrap,  // Subtracts the size once, and gives up if that is not enough.
  kMark,  // Sets the index's bit in `marks`, and takes row 0.
};
inline constexpr int kOutsideRules = 4;

struct IndexLoops {
  // Turns `count` tuples of aligned indices into offsets, each the sum of index
  // times stride. Returns `count` rounded down to whole vectors, or 0 if it
  // gave up. Sizes and strides must fit in 32 signed bits.
  using Resolve = size_t (*)(const void* indices, size_t count,
                             const IndexedAxis* axes, int64_t* offsets,
                             uint64_t* marks);

  // For single indices, by [Outside][is signed][log2 of the bytes].
  Resolve singles[kOutsideRules][2][4];
  // For tuples of 2 to 4, by [is signed][log2 of the bytes][depth - 2]. These
  // loops follow Outside::kStop.
  Resolve tuples[2][4][3];

  // Whether `count` aligned indices of 4 or 8 bytes, read as unsigned, are all
  // below `limit`. It may be wrong only by saying that they are not.
  bool AreBelow(const void* indices, int64_t bytes, size_t count,
                uint64_t limit) const {
    constexpr uint64_t kMost = uint64_t{1} << 32;
    return limit != 0 &&
           are_below[bytes == 8](indices, count, limit < kMost ? limit : kMost);
  }
  bool (*are_below[2])(const void* indices, size_t count, uint64_t limit);

  // Whether `count` aligned numbers are 0, step, 2 * step and so on, all of
  // which fit their type. By [has 8 bytes, not 4].
  bool (*are_multiples[2])(const void* numbers, size_t count, int64_t step);

  // Gives each of `count` aligned indices a bit of `words`, which is set if the
  // index has the low bits of `value`. By [log2 of the bytes].
  void (*find[4])(const void* indices, size_t count, int64_t value,
                  uint64_t* words);

  // offsets[i] += base + more[i].
  void (*add)(int64_t base, const int64_t* more, size_t count,
              int64_t* offsets);

  // sums[i * inner_count + j] = outer[i] + inner[j]. May read kSpill bytes past
  // `inner`, and write as many past `sums`.
  void (*add_all_pairs)(const int64_t* outer, size_t outer_count,
                        const int64_t* inner, size_t inner_count,
                        int64_t* sums);
};

const IndexLoops& GetIndexLoops(int64_t target);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_INDEX_LOOPS_H_
