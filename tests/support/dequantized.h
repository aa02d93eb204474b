// Dequantises whole tables, for the references of GatherDequantize and
// GatherReduce.

#ifndef PLUCK_TESTS_SUPPORT_DEQUANTIZED_H_
#define PLUCK_TESTS_SUPPORT_DEQUANTIZED_H_

#include <cstdint>

#include "pluck/kernels/quantized_table.h"
#include "pluck/tests/support/array.h"

namespace pluck::testing::reference {

// Each of these returns a whole table as float32.

// The codes and zero points are int32, with one for each element or block.
Array FromBlocks(const Array& codes, const Array& scales,
                 const Array& zero_points, int64_t block_size);
Array FromFusedRows(const Array& rows, int64_t bits);
Array FromTableBatchedRows(const Array& rows, int64_t bits, int64_t width);
Array FromGgml(const Array& rows, GgmlType type);

// The size of a block, and where in it its one or two float16 factors are.
struct GgmlBlock {
  int64_t elements;
  int64_t bytes;
  int64_t factors_at;
  int64_t factors;
};
GgmlBlock GgmlBlockOf(GgmlType type);

}  // namespace pluck::testing::reference

#endif  // PLUCK_TESTS_SUPPORT_DEQUANTIZED_H_
