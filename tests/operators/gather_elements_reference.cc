#include "pluck/tests/operators/gather_elements_reference.h"

#include <cstring>

#include "pluck/tests/support/elements.h"

namespace pluck::testing::reference {

absl::StatusOr<Array> GatherElements(const Array& data, const Array& indices,
                                     size_t axis) {
  const absl::StatusOr<Dims> picks = Resolve(indices, {data.dims[axis]});
  if (!picks.ok()) return picks.status();
  Array out(data.type, indices.dims);
  Dims at(data.dims.size());
  for (int64_t i = 0, size = out.size(); i < size; ++i) {
    int64_t from = 0;
    for (size_t k = 0; k < at.size(); ++k)
      from = from * data.dims[k] + (k == axis ? (*picks)[i] : at[k]);
    std::memcpy(out.at(i), data.at(from), data.width);
    for (size_t k = at.size(); k-- > 0 && ++at[k] == out.dims[k];) at[k] = 0;
  }
  return out;
}

}  // namespace pluck::testing::reference
