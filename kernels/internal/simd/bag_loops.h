// Loops that reduce bags of rows. See loops.h. They need the default
// floating-point mode. Internal.
//
// A loop keeps a strip of columns in registers while it passes over a bag, and
// stores it once. It then passes over the bag again for the next strip.

#ifndef PLUCK_KERNELS_INTERNAL_SIMD_BAG_LOOPS_H_
#define PLUCK_KERNELS_INTERNAL_SIMD_BAG_LOOPS_H_

#include <cstddef>
#include <cstdint>

#include "pluck/kernels/internal/simd/loops.h"

namespace pluck::internal {

// What the rows hold. Totals are float32, unless a comment says otherwise.
enum class BagElement : uint8_t {
  kFloat32,
  kFloat16,
  kBFloat16,
  kFloat64,    // Totals are float64.
  kInt32,      // Totals are int32, so only kMin and kMax have loops.
  kWideInt32,  // int32 with totals of int64.
  kInt64,      // Totals are int64.
  // Fused rows: see QuantizedRows. They are only summed.
  kFused8Bits,
  kFused8BitsHalfScale,
  kFused4Bits,
  kFused2Bits,
};
inline constexpr int kBagElements = 11;

enum class BagCombine : uint8_t { kSum, kWeightedSum, kMin, kMax };
inline constexpr int kBagCombines = 4;

// Each bag has the next few picks, and pick i is the row at
// table + indices[i] * stride. As with PickRuns, a loop stops at an index that
// is not below `limit`. It also stops at a bag that would run past `picks`.
struct BagWork {
  const uint8_t* table;
  int64_t stride;
  uint64_t limit;
  int64_t scale_offset;  // Where in a fused row its scale is.

  // Weights are only for kWeightedSum. They have the totals' type, except that
  // kWideInt32 has int32 weights.
  const void* indices;
  const uint8_t* weights;
  int64_t picks;  // Below 2^31.

  // A bag has `length` picks, plus the difference between its end and the last
  // one, which for the first bag is `start`. The ends are `end_step` bytes
  // apart, and only their low 32 bits are read. For equal bags, the step is 0.
  // An empty bag's totals are zero.
  const void* ends;
  int64_t end_step;
  int64_t start;
  int64_t length;
  size_t bags;

  // For quantised codes, the first column must start a byte.
  int64_t first_column;
  int64_t columns;

  // Receives a row of totals for each bag, from `first_column` on.
  uint8_t* out;
  int64_t out_stride;
  // Whether totals are divided by the number of rows. Only for kSum of floats.
  bool divides;

  // Each of the first `prefetching_picks` prefetches a whole strip `near_rows`
  // ahead. For a strip of several cache lines, it also prefetches the first of
  // them `lookahead` picks ahead, which is no nearer.
  int64_t prefetching_picks = 0;
  size_t lookahead = 0;
  size_t near_rows = 0;

  // The totals of the first bag's earlier rows, unless it has none. Like `out`,
  // they start at `first_column`.
  const uint8_t* carried = nullptr;
  int64_t carried_rows = 0;
};

// A strip has at most this many columns.
inline constexpr int64_t kMostStripColumns = 128;

// The loops for one BagElement and BagCombine.
struct StripLoops {
  // Returns the number of bags, unless it stopped at a bag or a sum of
  // kWideInt32 overflowed in one. Then it returns that bag. It goes on after an
  // overflow.
  using Reduce = size_t (*)(const BagWork& work);

  struct Loop {
    // A strip has up to this many columns, and more than the loop before.
    int64_t columns;
    // These are all by [has indices of 8 bytes, not 4]. Only sums of float32
    // have loops for 4 bytes.
    Reduce any_bags[2];
    // Quicker loops for narrow rows of the commonest tables, and otherwise
    // null. They carry, skip and prefetch nothing.
    Reduce uneven_bags[2];  // Not to divide.
    Reduce equal_bags[2];   // It may leave up to three bags undone.
  };

  // The loop for rows of this many columns. Rows wider than any strip are cut
  // into the fewest strips, by the narrowest loop that allows.
  const Loop& For(int64_t columns) const {
    const int64_t widest = loops[count - 1].columns;
    if (columns > widest) {
      const int64_t strips = (columns + widest - 1) >> __builtin_ctzll(widest);
      if (strips > kManyStrips) return loops[count - 1];
      const Loop* loop = loops + count - 1;
      while (loop[-1].columns * strips >= columns) --loop;
      return *loop;
    }
    const Loop* loop = loops;
    while (loop->columns < columns) ++loop;
    return *loop;
  }

  static constexpr int64_t kManyStrips = 8;

  Loop loops[17];
  int count;
};

struct BagLoops {
  StripLoops reduce[kBagElements][kBagCombines];

  // Converts totals from int64 to int32. Returns the position of the first that
  // does not fit, or `count` if they all do.
  size_t (*narrow_integers)(const uint8_t* totals, size_t count, uint8_t* out);
};

// Three files share the loops, so that they compile side by side.
const BagLoops& GetFloatBagLoops(int64_t target);
const BagLoops& GetIntegerBagLoops(int64_t target);
const BagLoops& GetFusedBagLoops(int64_t target);

// The table that has the loops for `element`.
inline const BagLoops& GetBagLoops(int64_t target, BagElement element) {
  if (element >= BagElement::kFused8Bits) return GetFusedBagLoops(target);
  return element <= BagElement::kFloat64 ? GetFloatBagLoops(target)
                                         : GetIntegerBagLoops(target);
}

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_BAG_LOOPS_H_
