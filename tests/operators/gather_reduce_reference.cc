#include "pluck/tests/operators/gather_reduce_reference.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "pluck/tests/support/arithmetic.h"
#include "pluck/tests/support/dequantized.h"
#include "pluck/tests/support/elements.h"

namespace pluck::testing::reference {
namespace {

using E = ElementType;

constexpr int64_t kPadding = -1;

// The row of each pick, or kPadding.
absl::StatusOr<Dims> RowsOf(int64_t rows, const Bags& bags) {
  Dims picks(bags.indices ? bags.indices->size() : rows);
  for (size_t i = 0; i < picks.size(); ++i) picks[i] = static_cast<int64_t>(i);
  if (!bags.indices) return picks;
  return Resolve(*bags.indices, {rows}, IndexMode::kError, bags.padding_index);
}

// Bag b is the picks from starts[b] up to starts[b + 1].
template <typename T>
Array Totals(const Array& data, const Bags& bags, const Dims& picks,
             const Dims& starts, const Dims& dims) {
  const Reduction step = bags.reduction == BagReduction::kMin ? Reduction::kMin
                         : bags.reduction == BagReduction::kMax
                             ? Reduction::kMax
                             : Reduction::kAdd;
  const int64_t columns = Product(data.dims, 1);
  std::vector<T> values(data.size()), totals(Product(dims));
  for (int64_t i = 0; i < data.size(); ++i) values[i] = Element<T>(data, i);
  for (size_t bag = 0; bag + 1 < starts.size(); ++bag) {
    T* const total = totals.data() + bag * columns;
    int64_t count = 0;
    for (int64_t i = starts[bag]; i < starts[bag + 1]; ++i) {
      if (picks[i] == kPadding) continue;
      const T weight = bags.weights ? Element<T>(*bags.weights, i) : 1;
      for (int64_t j = 0; j < columns; ++j) {
        const T value = Times(values[picks[i] * columns + j], weight);
        total[j] = count == 0 && step != Reduction::kAdd
                       ? value
                       : Reduce(step, total[j], value);
      }
      ++count;
    }
    if (bags.counts_padding) count = starts[bag + 1] - starts[bag];
    if (bags.reduction != BagReduction::kMean || count == 0) continue;
    for (int64_t j = 0; j < columns; ++j) total[j] /= static_cast<T>(count);
  }
  return Array::Of(dims, totals);
}

// Whether a running sum of this bag leaves int64 in some column.
bool Overflows(const Array& data, const Bags& bags, const Dims& picks,
               int64_t begin, int64_t end) {
  const int64_t columns = Product(data.dims, 1);
  for (int64_t j = 0; j < columns && bags.weights; ++j) {
    absl::int128 sum = 0;
    for (int64_t i = begin; i < end; ++i) {
      if (picks[i] == kPadding) continue;
      sum += *ToInteger(data, picks[i] * columns + j) *
             *ToInteger(*bags.weights, i);
      if (sum != static_cast<int64_t>(sum)) return true;
    }
  }
  return false;
}

absl::StatusOr<Array> TotalsOfInt32(const Array& data, const Bags& bags,
                                    const Dims& picks, const Dims& starts,
                                    const Dims& dims, MLDataType result) {
  const Array totals = Totals<int64_t>(data, bags, picks, starts, dims);
  const int64_t columns = Product(data.dims, 1);
  Array out(result, dims);
  for (size_t bag = 0; bag + 1 < starts.size(); ++bag) {
    if (Overflows(data, bags, picks, starts[bag], starts[bag + 1]))
      return absl::InvalidArgumentError(
          absl::StrCat("bag ", bag, " overflows"));
    for (int64_t j = 0; j < columns; ++j) {
      const int64_t i = static_cast<int64_t>(bag) * columns + j;
      std::memcpy(out.at(i), totals.at(i), out.width);
      if (ToInteger(out, i) != ToInteger(totals, i)) {
        return absl::InvalidArgumentError(
            absl::StrCat("total ", *ToInteger(totals, i), " of bag ", bag,
                         " in column ", j));
      }
    }
  }
  return out;
}

}  // namespace

absl::StatusOr<Array> GatherReduce(const Array& data, const Bags& bags,
                                   MLDataType result) {
  const absl::StatusOr<Dims> picks = RowsOf(data.dims[0], bags);
  if (!picks.ok()) return picks.status();
  Dims dims, starts;
  if (bags.offsets) {
    dims.push_back(bags.offsets->size() - 1);
    for (int64_t i = 0; i <= dims[0]; ++i)
      starts.push_back(static_cast<int64_t>(*ToInteger(*bags.offsets, i)));
  } else {
    dims.assign(bags.indices->dims.begin(), bags.indices->dims.end() - 1);
    for (int64_t i = 0; i <= Product(dims); ++i)
      starts.push_back(i * bags.indices->dims.back());
  }
  dims.insert(dims.end(), data.dims.begin() + 1, data.dims.end());
  switch (data.type->element_type()) {
    case E::kDouble:
      return Totals<double>(data, bags, *picks, starts, dims);
    case E::kInt32:
      return TotalsOfInt32(data, bags, *picks, starts, dims, result);
    case E::kInt64:
      return Totals<int64_t>(data, bags, *picks, starts, dims);
    default:
      return Converted(Totals<float>(data, bags, *picks, starts, dims), result);
  }
}

}  // namespace pluck::testing::reference
