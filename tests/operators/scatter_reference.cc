#include "pluck/tests/operators/scatter_reference.h"

#include "pluck/tests/support/elements.h"

namespace pluck::testing::reference {

absl::StatusOr<Scattered> Scatter(const Array& data, const Array& indices,
                                  const Array& updates, size_t axis,
                                  const ScatterOptions& options) {
  const int64_t size = data.dims[axis];
  const absl::StatusOr<Dims> picks = Picks(data, indices, {size}, options);
  if (!picks.ok()) return picks.status();
  if (data.size() == 0) return Scattered{data};
  Dims targets;
  for (int64_t slab = 0; slab < Product(data.dims, 0, axis); ++slab) {
    for (const int64_t pick : *picks)
      targets.push_back(pick < 0 ? kDropped : slab * size + pick);
  }
  return Apply(data, targets, updates,
               ScatterUpdateShape(data.dims, indices.dims, axis),
               options.reduction, options.include_self);
}

Dims ScatterUpdateShape(const Dims& data, const Dims& indices, size_t axis) {
  return Part(data, 0, axis) + indices + Part(data, axis + 1);
}

}  // namespace pluck::testing::reference
