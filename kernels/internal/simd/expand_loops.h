// Loops that spread values over the hits of a mask. See loops.h. Internal.

#ifndef PLUCK_KERNELS_INTERNAL_SIMD_EXPAND_LOOPS_H_
#define PLUCK_KERNELS_INTERNAL_SIMD_EXPAND_LOOPS_H_

#include <cstddef>
#include <cstdint>

#include "pluck/kernels/internal/simd/loops.h"

namespace pluck::internal {

// Each of `count` words has the bits of 64 elements. An element of `out` whose
// bit is set gets the next of `values`. A loop returns the end of the values,
// and may read kSpill bytes past it.
//
// The tables are by [log2 of an element's bytes][one value serves every bit].
struct ExpandLoops {
  // The other elements are copied from `data`, which does not overlap `out`.
  using Blend = const uint8_t* (*)(const uint8_t* data, const uint64_t* words,
                                   size_t count, const uint8_t* values,
                                   uint8_t* out);
  Blend blend[4][2];

  // The other elements are neither read nor written. Another thread may be
  // writing them, or they may lie beyond the end of `out`.
  using InPlace = const uint8_t* (*)(const uint64_t* words, size_t count,
                                     const uint8_t* values, uint8_t* out);
  InPlace in_place[4][2];
};

const ExpandLoops& GetExpandLoops(int64_t target);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_EXPAND_LOOPS_H_
