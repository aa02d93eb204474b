#include "pluck/tests/support/dequantized.h"

#include <vector>

#include "pluck/tests/support/arithmetic.h"
#include "pluck/tests/support/elements.h"

namespace pluck::testing::reference {
namespace {

using E = ElementType;

float FloatAt(const uint8_t* from, E type) {
  Array one(TypeOf(type), {});
  std::memcpy(one.at(0), from, one.width);
  return Element<float>(one, 0);
}

}  // namespace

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
