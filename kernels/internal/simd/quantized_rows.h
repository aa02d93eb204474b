// Where the codes and scales of a quantised table are, in any format. Internal.

#ifndef PLUCK_KERNELS_INTERNAL_SIMD_QUANTIZED_ROWS_H_
#define PLUCK_KERNELS_INTERNAL_SIMD_QUANTIZED_ROWS_H_

#include <cstdint>

#include "pluck/kernels/internal/simd/convert_loops.h"

namespace pluck::internal {

// How codes share bytes.
enum class Packing : uint8_t {
  k8Bits,
  k4Bits,  // For k4Bits and k2Bits, the first code is in the low bits.
  k2Bits,
  // The rest are ggml's blocks, which hold their own scales.
  kQ4_0,
  kQ4_1,
  kQ5_0,
  kQ5_1,
  kQ8_0,
  kIQ4_NL,
  kQ4_K,
  kQ5_K,
  kQ6_K,
};
inline constexpr int kPackings = 12;

constexpr bool IsGgml(Packing packing) { return packing >= Packing::kQ4_0; }

// The smallest run of a row that starts a byte and can be read by itself.
struct PackedBlock {
  int64_t elements;
  int64_t bytes;
};

constexpr PackedBlock BlockOf(Packing packing) {
  constexpr PackedBlock kBlocks[kPackings] = {
      {1, 1},   {2, 1},   {4, 1},   {32, 18},   {32, 20},   {32, 22},
      {32, 24}, {32, 34}, {32, 18}, {256, 144}, {256, 176}, {256, 210}};
  return kBlocks[static_cast<int>(packing)];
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
// product rounded before the sum. ggml's blocks have only `codes`.
struct QuantizedRows {
  int64_t rows = 0;
  int64_t width = 0;
  int64_t block_size = 1;
  Packing packing = Packing::k8Bits;
  bool is_signed = false;

  CodePlane codes = {};
  FloatPlane scales = {};
  CodePlane zero_points = {};  // With no data, `zero_point` serves every block.
  int32_t zero_point = 0;
  FloatPlane biases = {};  // With no data, nothing is added.

  // Whether each row is whole bytes of codes, with one scale and then one bias
  // before or after them. Those are float16, or for 8 bits may be float32.
  bool is_fused = false;

  // Whether the index -1 is a pruned id, which picks no row.
  bool prunes = false;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_QUANTIZED_ROWS_H_
