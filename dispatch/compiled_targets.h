// The Highway targets that pluck is compiled for. Internal. It comes before any
// Highway header, so that the dispatcher and the loops agree.

#ifndef PLUCK_DISPATCH_COMPILED_TARGETS_H_
#define PLUCK_DISPATCH_COMPILED_TARGETS_H_

// Each of these adds only arithmetic that pluck does not use (bfloat16,
// float16, dot products) to a target that stays, and would cost build time and
// size.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS                                    \
  (HWY_AVX10_2 | HWY_AVX3_SPR | HWY_AVX3_ZEN4 | HWY_NEON_BF16 | \
   ((PLUCK_SKIPPED_TARGETS) & ~(HWY_BASELINE_TARGETS)))
#endif

// A file of loops may first define this as the targets whose code would be no
// faster than the next lower target's. Those targets then run the lower one's
// loops. The baseline is never skipped. Skip all of SVE's targets or none,
// because some of them assume a length of vector.
#ifndef PLUCK_SKIPPED_TARGETS
#define PLUCK_SKIPPED_TARGETS 0
#endif

// These add only ways to move bytes within a vector, and AES.
#define PLUCK_BYTE_SHUFFLE_TARGETS (HWY_AVX3_DL | HWY_SSSE3 | HWY_NEON)
#define PLUCK_ALL_TARGETS (~0LL)

// Highway's HWY_SCALAR has vectors of one lane, which the loops cannot use.
#ifdef HWY_COMPILE_ONLY_SCALAR
#error "pluck needs vectors: use HWY_COMPILE_ONLY_STATIC, not _SCALAR"
#undef HWY_COMPILE_ONLY_SCALAR  // So that no other errors follow.
#endif

#include "hwy/base.h"
#include "hwy/detect_targets.h"

#if HWY_TARGETS & HWY_SCALAR
#error "pluck needs vectors, but Highway has fallen back to HWY_SCALAR"
#endif

#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__
#error \
    "pluck needs IEEE floats: put -fno-fast-math after the flags that relax them"
#endif

#if !HWY_IS_LITTLE_ENDIAN || __SIZEOF_POINTER__ != 8
#error "pluck needs a little-endian, 64-bit CPU"
#endif

#endif  // PLUCK_DISPATCH_COMPILED_TARGETS_H_
