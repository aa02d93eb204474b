// Loops that turn codes into floats, and convert between floats. See loops.h.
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
  int64_t first_column;  // A multiple of 32.
  int64_t columns;
  uint8_t* out;
};

struct DequantizeLoops {
  // By [Packing][the output's FloatFormat].
  using Dequantize = void (*)(const QuantizedRows& table,
                              const Dequantization& work);
  Dequantize dequantize[kPackings][kFloatFormats];

  // From and to float32, by the other FloatFormat.
  using Convert = void (*)(const uint8_t* from, size_t count, uint8_t* to);
  Convert narrow[kFloatFormats];
  Convert widen[kFloatFormats];
};

const DequantizeLoops& GetDequantizeLoops(int64_t target);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_DEQUANTIZE_LOOPS_H_
