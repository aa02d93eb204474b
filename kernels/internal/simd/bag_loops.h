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
  kFused4Bits,
  kFused2Bits,
};
inline constexpr int kBagElements = 10;

enum class BagCombine : uint8_t { kSum, kWeightedSum, kMin, kMax };
inline constexpr int kBagCombines = 4;

// A strip has from 2^0 to 2^7 columns.
inline constexpr int kStripSizes = 8;

// Consecutive picks, the first of which has the number `first`.
struct PickedRows {
  const int64_t* rows;  // The number of the row that each picks.
  // Only for kWeightedSum. Weights have the totals' type, except that
  // kWideInt32 has int32 weights.
  const uint8_t* weights;
  int64_t first;
};

struct BagWork {
  // Row r starts at table + r * row_stride.
  const uint8_t* table;
  int64_t row_stride;
  int64_t scale_offset;  // Where in a fused row its scale is.
  // The extra rows after the last pick, which are only prefetched.
  size_t lookahead;
  // A strip's first cache line is prefetched `lookahead` rows ahead, and the
  // whole strip `near_rows` ahead, which is no farther. Unused if `lookahead`
  // is 0.
  size_t near_rows;

  PickedRows picks;
  // For each bag, the number of the pick after its last. An empty bag is zero.
  const int64_t* ends;
  size_t bags;

  // The totals of the first bag's earlier rows, unless it has none.
  const uint8_t* carried;
  int64_t carried_rows;

  // Receives a row of totals for each bag. Like `carried`, it starts at
  // `first_column`.
  uint8_t* out;
  int64_t out_stride;
  // Whether totals are divided by the number of rows. Only for kSum of floats.
  bool divides;

  // For quantised codes, the first column must start a byte, unless each strip
  // has one column.
  int64_t first_column;
  int64_t strips;
};

struct BagLoops {
  // Returns the first bag in which a sum of kWideInt32 overflowed, or if there
  // is none, the number of bags.
  using Reduce = size_t (*)(const BagWork& work);

  // By [BagElement][BagCombine][log2 of a strip's columns]. Some sizes are
  // null, depending on the target's registers, but never the size of one
  // column.
  Reduce reduce[kBagElements][kBagCombines][kStripSizes];

  // Converts totals from int64 to int32. Returns the position of the first that
  // does not fit, or `count` if they all do.
  size_t (*narrow_integers)(const uint8_t* totals, size_t count, uint8_t* out);
};

// Two files share the loops, so that they compile side by side.
const BagLoops& GetFloatBagLoops(int64_t target);
const BagLoops& GetIntegerBagLoops(int64_t target);

// The table that has the loops for `element`.
inline const BagLoops& GetBagLoops(int64_t target, BagElement element) {
  return element <= BagElement::kFloat64 ? GetFloatBagLoops(target)
                                         : GetIntegerBagLoops(target);
}

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_BAG_LOOPS_H_
