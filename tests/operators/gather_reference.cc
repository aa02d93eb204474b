#include "pluck/tests/operators/gather_reference.h"

#include <cstring>

#include "pluck/tests/support/elements.h"

namespace pluck::testing::reference {

absl::StatusOr<Array> Gather(const Array& data, const Array& indices,
                             size_t axis, size_t batch_dims, IndexMode mode,
                             const Array* fill,
                             std::optional<int64_t> padding) {
  const absl::StatusOr<Dims> picks =
      Resolve(indices, {data.dims[axis]}, mode, padding);
  if (!picks.ok()) return picks.status();
  Array out(data.type, Part(data.dims, 0, axis) +
                           Part(indices.dims, batch_dims) +
                           Part(data.dims, axis + 1));
  if (out.size() == 0) return out;
  const int64_t slabs = Product(data.dims, 0, axis);
  const int64_t slabs_per_batch = Product(data.dims, batch_dims, axis);
  const int64_t count = Product(indices.dims, batch_dims);
  const int64_t row = Product(data.dims, axis + 1);
  for (int64_t slab = 0; slab < slabs; ++slab) {
    const int64_t* const batch = picks->data() + slab / slabs_per_batch * count;
    for (int64_t i = 0; i < count; ++i) {
      uint8_t* const to = out.at((slab * count + i) * row);
      if (batch[i] >= 0) {
        std::memcpy(to, data.at((slab * data.dims[axis] + batch[i]) * row),
                    row * data.width);
      } else if (fill != nullptr) {
        for (int64_t j = 0; j < row; ++j)
          std::memcpy(to + j * data.width, fill->at(0), data.width);
      }
    }
  }
  return out;
}

}  // namespace pluck::testing::reference
