#include "pluck/tests/support/lookup_reference.h"

#include <type_traits>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pluck/tests/support/arithmetic.h"
#include "pluck/tests/support/reference.h"

namespace pluck::testing::reference {

namespace {

using E = ElementType;

constexpr int64_t kPadding = -1;

template <typename T>
T Element(const Array& x, int64_t i) {
  return x.width == sizeof(T) ? Load<T>(x.at(i))
                              : static_cast<T>(ToDouble(x, i));
}

// Through a volatile, so that the compiler fuses it with nothing.
template <typename T>
T Times(T a, T b) {
  const volatile T product = Reduce(Reduction::kMul, a, b);
  return product;
}

float FloatAt(const uint8_t* from, E type) {
  Array one(TypeOf(type), {});
  std::memcpy(one.at(0), from, one.width);
  return Element<float>(one, 0);
}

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
      return Narrowed(Totals<float>(data, bags, *picks, starts, dims), result);
  }
}

Array Narrowed(const Array& floats, MLDataType type) {
  if (type == floats.type) return floats;
  Array out(type, floats.dims);
  const FloatFormat format = *FloatFormatOf(type);
  for (int64_t i = 0, size = out.size(); i < size; ++i)
    Store(Narrow(Load<float>(floats.at(i)), format), out.at(i));
  return out;
}

Array FromBlocks(const Array& codes, const Array& scales,
                 const Array& zero_points, int64_t block_size) {
  const int64_t width = codes.dims[1], blocks = zero_points.dims[1];
  std::vector<float> table(codes.size());
  for (int64_t i = 0, size = codes.size(); i < size; ++i) {
    const int64_t block = i / width * blocks + i % width / block_size;
    const int32_t steps =
        Element<int32_t>(codes, i) - Element<int32_t>(zero_points, block);
    table[i] = static_cast<float>(steps) * Element<float>(scales, block);
  }
  return Array::Of(codes.dims, table);
}

Array FromFusedRows(const Array& rows, int64_t bits) {
  const E type = bits == 8 ? E::kFloat : E::kFloat16;
  const int64_t float_bytes = bits == 8 ? 4 : 2;
  const int64_t code_bytes = rows.dims[1] - 2 * float_bytes;
  std::vector<float> table;
  for (int64_t r = 0; r < rows.dims[0]; ++r) {
    const uint8_t* const row = rows.at(r * rows.dims[1]);
    const float scale = FloatAt(row + code_bytes, type);
    const float bias = FloatAt(row + code_bytes + float_bytes, type);
    for (int64_t bit = 0; bit < 8 * code_bytes; bit += bits) {
      const int code = (row[bit / 8] >> bit % 8) % (1 << bits);
      table.push_back(Times(static_cast<float>(code), scale) + bias);
    }
  }
  return Array::Of({rows.dims[0], code_bytes * 8 / bits}, table);
}

Array FromGgml(const Array& rows, GgmlType type) {
  const int64_t block_bytes = type == GgmlType::kQ8_0 ? 34 : 18;
  std::vector<float> table;
  for (int64_t at = 0; at < rows.size(); at += block_bytes) {
    const float scale = FloatAt(rows.at(at), E::kFloat16);
    const uint8_t* const codes = rows.at(at + 2);
    for (int j = 0; j < 32; ++j) {
      const int steps = type == GgmlType::kQ8_0
                            ? (codes[j] ^ 128) - 128
                            : (j < 16 ? codes[j] % 16 : codes[j - 16] / 16) - 8;
      table.push_back(static_cast<float>(steps) * scale);
    }
  }
  return Array::Of({rows.dims[0], rows.dims[1] / block_bytes * 32}, table);
}

}  // namespace pluck::testing::reference
