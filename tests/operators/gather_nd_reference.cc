#include "pluck/tests/operators/gather_nd_reference.h"

#include <algorithm>

#include "pluck/tests/support/elements.h"

namespace pluck::testing::reference {

absl::StatusOr<Array> GatherND(const Array& data, const Array& indices,
                               size_t batch_dims) {
  const size_t depth = indices.dims.back();
  const absl::StatusOr<Dims> picks =
      Resolve(indices, Part(data.dims, batch_dims, batch_dims + depth));
  if (!picks.ok()) return picks.status();
  const Dims tuples = Part(indices.dims, 0, indices.dims.size() - 1);
  Array out(data.type, tuples + Part(data.dims, batch_dims + depth));
  const int64_t row = Product(data.dims, batch_dims + depth);
  const int64_t per_batch = Product(tuples, batch_dims);
  for (int64_t i = 0, count = Product(tuples); i < count; ++i) {
    int64_t from = i / per_batch;
    for (size_t k = 0; k < depth; ++k)
      from = from * data.dims[batch_dims + k] + (*picks)[i * depth + k];
    std::copy_n(data.at(from * row), row * data.width, out.at(i * row));
  }
  return out;
}

}  // namespace pluck::testing::reference
