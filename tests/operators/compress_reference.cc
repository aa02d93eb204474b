#include "pluck/tests/operators/compress_reference.h"

#include "pluck/tests/operators/gather_reference.h"
#include "pluck/tests/operators/nonzero_reference.h"
#include "pluck/tests/support/elements.h"

namespace pluck::testing::reference {

absl::StatusOr<Array> Compress(const Array& data, const Array& condition,
                               std::optional<size_t> axis) {
  Array flat = data;
  if (!axis) flat.dims = Dims{data.size()};
  absl::StatusOr<Array> out =
      Gather(flat, NonZero(condition, {Layout::kFlat}), axis.value_or(0));
  if (!out.ok())
    return absl::OutOfRangeError("the condition is true at position");
  return out;
}

}  // namespace pluck::testing::reference
