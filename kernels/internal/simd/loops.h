// What the tables of loops share. Internal.
//
// Each file of loops is compiled for the targets that gain from it (see
// dispatch/compiled_targets.h). It offers its loops as a constant table of
// function pointers, behind a header with no SIMD in it. Loops know nothing of
// shapes or errors. They choose nothing: a plan names a loop, and the table is
// indexed by that name.
//
// Unless it says otherwise, a loop takes any address, and touches only the
// bytes that it is given. The argument of each Get...Loops function is
// Highway's constant for a target that was compiled.

#ifndef PLUCK_KERNELS_INTERNAL_SIMD_LOOPS_H_
#define PLUCK_KERNELS_INTERNAL_SIMD_LOOPS_H_

#include <cstddef>
#include <cstdint>

namespace pluck::internal {

inline constexpr int64_t kCacheLine = 64;

// Some loops store whole vectors, and so write past the end of their output, or
// read past the end of their input. They say so, and stay within this many
// bytes. Only scratch may be given to them.
inline constexpr int64_t kSpill = 128;

// Memory for a loop to prefetch in order, a little at each step. It is never
// read, so it may be outside any object.
struct PrefetchRange {
  uintptr_t begin = 0;
  size_t bytes = 0;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_LOOPS_H_
