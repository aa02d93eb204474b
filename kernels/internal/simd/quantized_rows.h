// Where the codes and scales of a quantised table are, in any format. Internal.

#ifndef PLUCK_KERNELS_INTERNAL_SIMD_QUANTIZED_ROWS_H_
#define PLUCK_KERNELS_INTERNAL_SIMD_QUANTIZED_ROWS_H_

#include <cstdint>

namespace pluck::internal {

enum class FloatFormat : uint8_t { kFloat32, kFloat16, kBFloat16 };
inline constexpr int kFloatFormats = 3;

// How codes share bytes.
enum class Packing : uint8_t {
  k8Bits,
  k4Bits,  // For k4Bits and k2Bits, the first code is in the low bits.
  k2Bits,
  kHalves,  // Of each 32 codes of 4 bits, byte j holds numbers j and j + 16.
};
inline constexpr int kPackings = 4;

constexpr int BitsOf(Packing packing) {
  return packing == Packing::k8Bits ? 8 : packing == Packing::k2Bits ? 2 : 4;
}

// Codes or zero points. Bit b of row r is in the byte at
// data + r * row_stride + (r * row_bits + b) / 8 * step.
struct CodePlane {
  const uint8_t* data = nullptr;
  int64_t row_stride = 0;
  int64_t row_bits = 0;  // In place of the stride, if rows may share a byte.
  int64_t step = 1;
};

// Scales or biases. The value for block k of row r is at
// data + r * row_stride + k * step.
struct FloatPlane {
  const uint8_t* data = nullptr;
  int64_t row_stride = 0;
  int64_t step = 0;
  FloatFormat format = FloatFormat::kFloat32;
};

// An element is (code - zero point) * scale + bias, in float32, with the
// product rounded before the sum.
struct QuantizedRows {
  int64_t rows = 0;
  int64_t width = 0;
  int64_t block_size = 1;
  Packing packing = Packing::k8Bits;
  bool is_signed = false;

  CodePlane codes = {};
  int64_t block_gap = 0;  // Bytes to skip between the codes of two blocks.
  FloatPlane scales = {};
  CodePlane zero_points = {};  // With no data, `zero_point` serves every block.
  int32_t zero_point = 0;
  FloatPlane biases = {};  // With no data, nothing is added.

  // Whether each row is its codes, then one scale and one bias: float32 after
  // codes of 8 bits, and otherwise float16.
  bool is_fused = false;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_QUANTIZED_ROWS_H_
