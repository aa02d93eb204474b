// Loops that turn codes into floats. See loops.h.
// They need the default floating-point mode. Internal.

#ifndef PLUCK_KERNELS_INTERNAL_SIMD_DEQUANTIZE_LOOPS_H_
#define PLUCK_KERNELS_INTERNAL_SIMD_DEQUANTIZE_LOOPS_H_

#include <cstddef>
#include <cstdint>

#include "pluck/kernels/internal/simd/loops.h"
#include "pluck/kernels/internal/simd/quantized_rows.h"

namespace pluck::internal {

// Writes some columns of the rows numbered rows[0], rows[1]..., one after
// another.
struct Dequantization {
  const int64_t* rows;
  size_t count;
  // The extra entries after `count` in `rows`, which are only prefetched.
  size_t lookahead;
  int64_t first_column;  // A multiple of 32, and of a ggml block's elements.
  int64_t columns;
  uint8_t* out;
  int64_t gap = 0;  // The bytes to skip after each row of the output.
};

using DequantizeLoop = void (*)(const QuantizedRows& table,
                                const Dequantization& work);

struct DequantizeLoops {
  // By [Packing][the output's FloatFormat].
  DequantizeLoop dequantize[kPackings][kFloatFormats];
};

// Two files share the loops, so that they compile side by side.
const DequantizeLoops& GetCodeDequantizeLoops(int64_t target);
const DequantizeLoops& GetGgmlDequantizeLoops(int64_t target);

inline DequantizeLoop DequantizeLoopOf(int64_t target, Packing packing,
                                       FloatFormat format) {
  return (IsGgml(packing) ? GetGgmlDequantizeLoops(target)
                          : GetCodeDequantizeLoops(target))
      .dequantize[static_cast<int>(packing)][static_cast<int>(format)];
}

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_DEQUANTIZE_LOOPS_H_
