// Dequantises whole tables, for the references of GatherDequantize and
// GatherReduce.

#ifndef PLUCK_TESTS_SUPPORT_DEQUANTIZED_H_
#define PLUCK_TESTS_SUPPORT_DEQUANTIZED_H_

#include <cstdint>

#include "pluck/kernels/quantized_table.h"
#include "pluck/tests/support/array.h"

namespace pluck::testing::reference {

// Converts float32 to float32, float16 or bfloat16.
Array Narrowed(const Array& floats, MLDataType type);

// Each of these three returns a whole table as float32.

// The codes and zero points are int32, with one for each element or block.
Array FromBlocks(const Array& codes, const Array& scales,
                 const Array& zero_points, int64_t block_size);
Array FromFusedRows(const Array& rows, int64_t bits);
Array FromGgml(const Array& rows, GgmlType type);

}  // namespace pluck::testing::reference

#endif  // PLUCK_TESTS_SUPPORT_DEQUANTIZED_H_
