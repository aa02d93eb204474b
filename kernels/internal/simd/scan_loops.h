// Loops that test elements and write a bit for each. See loops.h. Internal.

#ifndef PLUCK_KERNELS_INTERNAL_SIMD_SCAN_LOOPS_H_
#define PLUCK_KERNELS_INTERNAL_SIMD_SCAN_LOOPS_H_

#include <cstddef>
#include <cstdint>

#include "pluck/kernels/internal/simd/loops.h"

namespace pluck::internal {

// Named by the kind of test and the bits in an element.
enum class ScanLoop : uint8_t {
  kMask2,
  kMask4,
  kMask8,
  kMask16,
  kMask32,
  kMask64,
  kMask128,
  kAnyBit8,  // A mask of every bit, as for integers and bools.
  kAnyBit16,
  kAnyBit32,
  kAnyBit64,
  kRange8,
  kRange16,
  kRange32,
  kRange64,
  kRawRange8,  // A range with nothing to flip.
  kRawRange16,
  kRawRange32,
  kRawRange64,
  kRange8Except0x80,  // For the float8 types whose NaN is that byte.
};
inline constexpr int kScanLoops = 20;

// What makes an element a hit. All of it is integer arithmetic, which no
// floating-point mode can change.
struct BitTest {
  // The mask loops: some bit of `mask` is set.
  uint64_t mask = 0;
  // The range loops: key - least <= span, unsigned, where the key is the
  // element with `flip` XORed in if its top bit is set.
  uint64_t flip = 0;
  uint64_t least = 0;
  uint64_t span = 0;
  // For both kinds of loop: whether the result is negated.
  bool invert = false;
};

struct ScanLoops {
  // Tests 64 elements for each word of `out`, and returns the number of hits.
  // Prefetches `lookahead` bytes ahead, unless that is 0.
  using Scan = int64_t (*)(const uint8_t* in, size_t words, const BitTest& test,
                           size_t lookahead, uint64_t* out);

  Scan scan[kScanLoops];
};

const ScanLoops& GetScanLoops(int64_t target);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_SCAN_LOOPS_H_
