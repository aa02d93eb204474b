// Loops that write rows at given offsets, or combine them with what is there.
// See loops.h. Internal.

#ifndef PLUCK_KERNELS_INTERNAL_SIMD_UPDATE_LOOPS_H_
#define PLUCK_KERNELS_INTERNAL_SIMD_UPDATE_LOOPS_H_

#include <cstddef>
#include <cstdint>

#include "pluck/kernels/internal/simd/copy_loops.h"
#include "pluck/kernels/internal/simd/loops.h"
#include "pluck/kernels/internal/simd/pick_runs.h"

namespace pluck::internal {

// What becomes of an element `a` when its update is `b`.
enum class Combine : uint8_t { kAssign, kAdd, kMul, kMin, kMax };
inline constexpr int kCombines = 5;

// What a loop takes an element to be. Unlike other loops, these know types.
enum class Lane : uint8_t {
  // The unsigned lanes also assign any plain type, and add and multiply signed
  // integers.
  kUInt8,
  kUInt16,
  kUInt32,
  kUInt64,
  // Only for kMin and kMax.
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kBool,
  // int64, whose lowest value is NaT and wins. Only for kAdd, kMul and kMax.
  kTime,
  // Not for kAssign. They need the default floating-point mode.
  kFloat16,
  kBFloat16,
  kFloat32,
  kFloat64,
  // Only for kMul. Complex numbers are added as pairs of floats.
  kComplex64,
  kComplex128,
};
inline constexpr int kLaneKinds = 16;

// Named by the size of a row.
enum class UpdateLoop : uint8_t {
  kOneElement,
  kElementByElement,
  kShortVectors,  // From kShortVectorBytes on.
  kWholeVectors,  // From kCacheLine on.
  kMemcpy,        // Only to assign.
};
inline constexpr int kUpdateLoops = 5;
inline constexpr int64_t kShortVectorBytes = 16;

// Two lists of offsets, each with a base.
struct OffsetPairs {
  int64_t to_base;
  const int64_t* to;
  int64_t from_base;
  const int64_t* from;
  size_t count;
};

// How a partition sorts the rows of a destination. A row belongs to the stripe
// of 2^shift bytes that it starts in. A hash spreads the stripes evenly over
// the buckets, whatever their pattern.
struct Stripes {
  int64_t buckets = 0;
  int shift = 0;
  // A row's key is its offset, less the origin, shifted.
  int key_shift = 0;
  int64_t key_origin = 0;
};

struct UpdateLoops {
  // By [Combine][Lane][UpdateLoop]; null where there is no such loop.
  PairLoop update[kCombines][kLaneKinds][kUpdateLoops];

  // For rows of one element, with a stride of one row. By [Combine][Lane][has
  // indices of 8 bytes, not 4].
  PickLoop direct[kCombines][kLaneKinds][2];

  // Gives each offset its bucket and its key. May read and write kSpill bytes
  // past the arrays.
  void (*classify)(const Stripes& stripes, const int64_t* offsets, size_t count,
                   uint8_t* buckets, uint32_t* keys);
};

// For whole rows. The last index of each array is whether indices have 8 bytes,
// not 4.
struct DirectUpdateLoops {
  // There is a slot for each size of row up to a cache line, and for each size
  // of what longer rows have after their whole cache lines.
  static constexpr int64_t SlotOf(int64_t row_bytes) {
    return row_bytes <= kCacheLine ? row_bytes / 4 - 1
                                   : (kCacheLine + row_bytes % kCacheLine) / 4;
  }

  PickLoop assign[kRowLoops][2];

  // By [Lane][SlotOf]. Only lanes of 4 or 8 bytes have loops.
  PickLoop add[kLaneKinds][kCacheLine / 2][2];
};

const DirectUpdateLoops& GetDirectUpdateLoops(int64_t target);

// All but the loops that take one element at a time.
const UpdateLoops& GetUpdateLoops(int64_t target);

// The loops that take one element at a time are kOneElement, kElementByElement
// and `direct`. They are compiled for fewer targets, so they have tables of
// their own.
const UpdateLoops& GetIntegerUpdateLoops(int64_t target);
const UpdateLoops& GetFloatUpdateLoops(int64_t target);

inline const UpdateLoops& GetElementUpdateLoops(int64_t target, Lane lane) {
  return lane <= Lane::kTime ? GetIntegerUpdateLoops(target)
                             : GetFloatUpdateLoops(target);
}

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_UPDATE_LOOPS_H_
