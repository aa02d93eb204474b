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

float Half(const uint8_t* from) { return FloatAt(from, E::kFloat16); }

int Nibble(uint8_t byte, int which) { return byte >> 4 * which & 15; }

int Signed(uint8_t byte) { return (byte ^ 128) - 128; }

float Scaled(float scale, int code) {
  return Times(scale, static_cast<float>(code));
}

// Element `e` of the block at `b`, whose factors are `d` and `m`.
float GgmlElement(GgmlType type, const uint8_t* b, float d, float m, int e) {
  constexpr int kLevels[] = {-127, -104, -83, -65, -49, -35, -22, -10,
                             1,    13,   25,  38,  53,  69,  89,  113};
  const auto n = [&](int at) { return Nibble(b[at + e % 16], e / 16); };
  const auto h = [&](int at) { return 16 * (b[at + e / 8] >> e % 8 & 1); };
  const int k = e / 32, l = e % 32;
  switch (type) {
    case GgmlType::kQ4_0:
      return Scaled(d, n(2) - 8);
    case GgmlType::kQ4_1:
      return Scaled(d, n(4)) + m;
    case GgmlType::kQ5_0:
      return Scaled(d, n(6) + h(2) - 16);
    case GgmlType::kQ5_1:
      return Scaled(d, n(8) + h(4)) + m;
    case GgmlType::kQ8_0:
      return Scaled(d, Signed(b[2 + e]));
    case GgmlType::kIQ4_NL:
      return Scaled(d, kLevels[n(2)]);
    case GgmlType::kQ6_K: {
      const int p = k / 4, g = k % 4;
      const int q = Nibble(b[64 * p + 32 * (g % 2) + l], g / 2) +
                    16 * (b[128 + 32 * p + l] >> 2 * g & 3);
      return Scaled(Scaled(d, Signed(b[192 + e / 16])), q - 32);
    }
    default: {
      const uint8_t* const s = b + 4;
      const int sc = k < 4 ? s[k] % 64 : s[k + 4] % 16 + s[k - 4] / 64 * 16;
      const int mn = k < 4 ? s[k + 4] % 64 : s[k + 4] / 16 + s[k] / 64 * 16;
      const bool has_fifth = type == GgmlType::kQ5_K;
      const int q = Nibble(b[(has_fifth ? 48 : 16) + 32 * (k / 2) + l], k % 2) +
                    (has_fifth ? 16 * (b[16 + l] >> k & 1) : 0);
      return Scaled(Scaled(d, sc), q) - Scaled(m, mn);
    }
  }
}

}  // namespace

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

Array FromTableBatchedRows(const Array& rows, int64_t bits, int64_t width) {
  std::vector<float> table;
  for (int64_t r = 0; r < rows.dims[0]; ++r) {
    const uint8_t* const row = rows.at(r * rows.dims[1]);
    for (int64_t bit = 0; bit < width * bits; bit += bits) {
      const int code = (row[4 + bit / 8] >> bit % 8) % (1 << bits);
      table.push_back(Times(static_cast<float>(code), Half(row)) +
                      Half(row + 2));
    }
  }
  return Array::Of({rows.dims[0], width}, table);
}

GgmlBlock GgmlBlockOf(GgmlType type) {
  switch (type) {
    case GgmlType::kQ4_0:
    case GgmlType::kIQ4_NL:
      return {32, 18, 0, 1};
    case GgmlType::kQ4_1:
      return {32, 20, 0, 2};
    case GgmlType::kQ5_0:
      return {32, 22, 0, 1};
    case GgmlType::kQ5_1:
      return {32, 24, 0, 2};
    case GgmlType::kQ8_0:
      return {32, 34, 0, 1};
    case GgmlType::kQ4_K:
      return {256, 144, 0, 2};
    case GgmlType::kQ5_K:
      return {256, 176, 0, 2};
    default:
      return {256, 210, 208, 1};
  }
}

Array FromGgml(const Array& rows, GgmlType type) {
  const GgmlBlock block = GgmlBlockOf(type);
  std::vector<float> table;
  for (int64_t at = 0; at < rows.size(); at += block.bytes) {
    const uint8_t* const factors = rows.at(at + block.factors_at);
    const float d = Half(factors);
    const float m = block.factors == 2 ? Half(factors + 2) : 0;
    for (int e = 0; e < block.elements; ++e)
      table.push_back(GgmlElement(type, rows.at(at), d, m, e));
  }
  return Array::Of({rows.dims[0], rows.dims[1] / block.bytes * block.elements},
                   table);
}

}  // namespace pluck::testing::reference
