// GatherReduce as a plain loop.

#ifndef PLUCK_TESTS_OPERATORS_GATHER_REDUCE_REFERENCE_H_
#define PLUCK_TESTS_OPERATORS_GATHER_REDUCE_REFERENCE_H_

#include <optional>

#include "absl/status/statusor.h"
#include "pluck/kernels/options.h"
#include "pluck/tests/support/array.h"

namespace pluck::testing::reference {

// The offsets must be in order, and the options must suit the data.
struct Bags {
  std::optional<Array> indices = std::nullopt;
  std::optional<Array> offsets = std::nullopt;
  std::optional<Array> weights = std::nullopt;
  BagReduction reduction = BagReduction::kSum;
  std::optional<int64_t> padding_index = std::nullopt;
  bool counts_padding = false;  // Towards a mean.
};

absl::StatusOr<Array> GatherReduce(const Array& data, const Bags& bags,
                                   MLDataType result);

}  // namespace pluck::testing::reference

#endif  // PLUCK_TESTS_OPERATORS_GATHER_REDUCE_REFERENCE_H_
