// Loops that convert between float32 and the floats of 16 bits. See loops.h.
// They need the default floating-point mode. Internal.

#ifndef PLUCK_KERNELS_INTERNAL_SIMD_CONVERT_LOOPS_H_
#define PLUCK_KERNELS_INTERNAL_SIMD_CONVERT_LOOPS_H_

#include <cstddef>
#include <cstdint>

#include "pluck/kernels/internal/simd/copy_loops.h"
#include "pluck/kernels/internal/simd/pick_runs.h"

namespace pluck::internal {

enum class FloatFormat : uint8_t { kFloat32, kFloat16, kBFloat16 };
inline constexpr int kFloatFormats = 3;

constexpr int64_t BytesOf(FloatFormat format) {
  return format == FloatFormat::kFloat32 ? 4 : 2;
}

// The loops from one format to another. Narrowing rounds to nearest, with ties
// to even.
struct Conversion {
  void (*convert)(const uint8_t* from, size_t count, uint8_t* to);

  // They prefetch both rows of a pair.
  PairLoop pairs;

  // From and to the table. By [has indices of 8 bytes, not 4]. The size of a
  // row is its size in the table.
  PickLoop gather[2];
  PickLoop scatter[2];

  // Whether every finite number stays finite. Null for a widening.
  bool (*stays_finite)(const uint8_t* from, size_t count);
};

struct ConvertLoops {
  // Exactly one of the formats must be kFloat32.
  const Conversion& Between(FloatFormat from, FloatFormat to) const {
    return from == FloatFormat::kFloat32 ? narrow[static_cast<int>(to) - 1]
                                         : widen[static_cast<int>(from) - 1];
  }

  Conversion narrow[2];
  Conversion widen[2];
};

const ConvertLoops& GetConvertLoops(int64_t target);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_CONVERT_LOOPS_H_
