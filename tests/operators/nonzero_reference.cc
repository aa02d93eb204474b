#include "pluck/tests/operators/nonzero_reference.h"

#include <cstring>

#include "pluck/tests/support/elements.h"

namespace pluck::testing::reference {

Array NonZero(const Array& x, const NonZeroOptions& options) {
  const Dims dims = options.layout == Layout::kFlat ? Dims{x.size()} : x.dims;
  const auto rank = static_cast<int64_t>(dims.size());
  int64_t count = 0;
  if (!options.capacity)
    VisitElements(x, [&](int64_t, bool hit) { count += hit ? 1 : 0; });
  count = options.capacity.value_or(count);

  const bool by_rows = options.layout == Layout::kRankByCount;
  Array out(TypeOf(options.coordinate_type), options.layout == Layout::kFlat
                                                 ? Dims{count}
                                             : by_rows ? Dims{rank, count}
                                                       : Dims{count, rank});
  const auto put = [&](int64_t n, int64_t k, int64_t value) {
    uint8_t* const to = out.at(by_rows ? k * count + n : n * rank + k);
    out.width == 8 ? std::memcpy(to, &value, 8) : std::memcpy(to, &value, 4);
  };
  int64_t n = 0;
  Dims at(rank);
  VisitElements(x, [&](int64_t, bool hit) {
    if (hit && n < count) {
      for (int64_t k = 0; k < rank; ++k) put(n, k, at[k]);
      ++n;
    }
    for (size_t k = rank; k-- > 0 && ++at[k] == dims[k];) at[k] = 0;
  });
  const bool is_narrow = options.coordinate_type == ElementType::kInt32;
  const int64_t fill =
      is_narrow && options.fill == kLowestCoordinate ? INT32_MIN : options.fill;
  for (; n < count; ++n) {
    for (int64_t k = 0; k < rank; ++k) put(n, k, fill);
  }
  return out;
}

}  // namespace pluck::testing::reference
