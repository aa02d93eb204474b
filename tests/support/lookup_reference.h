// GatherReduce and quantised tables as plain loops, sharing no code with the
// library. As in reference.h, shapes must be valid.

#ifndef PLUCK_TESTS_SUPPORT_LOOKUP_REFERENCE_H_
#define PLUCK_TESTS_SUPPORT_LOOKUP_REFERENCE_H_

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "pluck/kernels/options.h"
#include "pluck/kernels/quantized_table.h"
#include "pluck/tests/support/array.h"

namespace pluck::testing::reference {

// The offsets must be in order, and the options must suit the data.
struct Bags {
  std::optional<Array> indices;
  std::optional<Array> offsets;
  std::optional<Array> weights;
  BagReduction reduction = BagReduction::kSum;
  std::optional<int64_t> padding_index;
};

absl::StatusOr<Array> GatherReduce(const Array& data, const Bags& bags,
                                   MLDataType result);

// Float32 as float32, float16 or bfloat16.
Array Narrowed(const Array& floats, MLDataType type);

// These three give a whole table as float32.

// The codes and zero points are int32, with one for each element or block.
Array FromBlocks(const Array& codes, const Array& scales,
                 const Array& zero_points, int64_t block_size);
Array FromFusedRows(const Array& rows, int64_t bits);
Array FromGgml(const Array& rows, GgmlType type);

}  // namespace pluck::testing::reference

#endif  // PLUCK_TESTS_SUPPORT_LOOKUP_REFERENCE_H_
