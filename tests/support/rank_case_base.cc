#include "pluck/tests/support/rank_case_base.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <utility>

#include "absl/base/casts.h"
#include "pluck/tests/support/elements.h"

namespace pluck::testing {

Dims RankCaseBase::Scores(const Array& x, bool by_magnitude) {
  const ElementType type = x.type->element_type();
  Dims scores(x.size());
  for (size_t i = 0; i < scores.size(); ++i) {
    const auto at = static_cast<int64_t>(i);
    if (type == ElementType::kBool) {
      scores[i] = *x.at(at) != 0 ? 1 : 0;
    } else if (const auto integer = reference::ToInteger(x, at)) {
      const absl::int128 value =
          by_magnitude && *integer < 0 ? -*integer : *integer;
      const bool is_unsigned = by_magnitude || type == ElementType::kUInt64;
      scores[i] = static_cast<int64_t>(is_unsigned ? value + INT64_MIN : value);
    } else {
      // The bits of positive doubles are in the order of their values.
      const double value = reference::ToDouble(x, at);
      const auto size = absl::bit_cast<int64_t>(std::abs(value));
      scores[i] = std::isnan(value)            ? kNanScore
                  : value < 0 && !by_magnitude ? -size
                                               : size;
    }
  }
  return scores;
}

std::vector<Dims> RankCaseBase::RowsAlong(const Dims& dims, int64_t axis) {
  const int64_t inner = Product(dims, axis + 1);
  std::vector<Dims> rows(Product(dims, 0, axis) * inner, Dims(dims[axis]));
  for (int64_t row = 0; row < static_cast<int64_t>(rows.size()); ++row) {
    for (int64_t i = 0; i < dims[axis]; ++i)
      rows[row][i] = (row / inner * dims[axis] + i) * inner + row % inner;
  }
  return rows;
}

Array RankCaseBase::Ranked() {
  using E = ElementType;
  const MLDataType type = TypeOf(
      draw_.OneOf({E::kFloat, E::kFloat, E::kDouble, E::kFloat16, E::kBFloat16,
                   E::kBool, E::kInt8, E::kUInt8, E::kInt16, E::kUInt16,
                   E::kInt32, E::kUInt32, E::kInt64, E::kUInt64}));
  const Dims dims =
      draw_.Shape(draw_.OneOf({1, 1, 2, 2, 2, 3, 4}), Budget(type));
  const int64_t kind = draw_.Below(3);
  Array drawn = kind == 0   ? draw_.Data(type, dims)
                : kind == 1 ? draw_.Mask(type, dims)
                            : draw_.Numbers(type, dims);
  if (!draw_.OneIn(4)) return drawn;
  const Dims scores = Scores(drawn, false);
  Dims order(scores.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](int64_t a, int64_t b) {
    return std::pair(scores[a], a) < std::pair(scores[b], b);
  });
  if (draw_.OneIn(2)) std::reverse(order.begin(), order.end());
  Array sorted(type, dims);
  for (int64_t i = 0, size = sorted.size(); i < size; ++i)
    std::memcpy(sorted.at(i), drawn.at(order[i]), sorted.width);
  return sorted;
}

ElementType RankCaseBase::IndexType() {
  return draw_.OneIn(3) ? ElementType::kInt32 : ElementType::kInt64;
}

Array RankCaseBase::AsIndices(const Dims& dims, const Dims& values,
                              ElementType type) {
  if (type == ElementType::kInt64) return Array::Of(dims, values);
  return Array::Of(dims, std::vector<int32_t>(values.begin(), values.end()));
}

}  // namespace pluck::testing
