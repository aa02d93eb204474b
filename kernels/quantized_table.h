// A table of floats that is stored as small integers, called codes, with a
// scale for each block of a row. GatherDequantize and GatherReduce read it.
//
//   BlockFormat format;
//   format.bits = 4;
//   format.block_size = 32;
//   absl::StatusOr<QuantizedTable> table =
//       QuantizedTable::FromBlocks(codes, scales, /*zero_point=*/8, format);
//
// A QuantizedTable is a view: the caller owns the bytes, which must outlive the
// table. Each element is computed in float32, with no fused multiply-add.

#ifndef PLUCK_KERNELS_QUANTIZED_TABLE_H_
#define PLUCK_KERNELS_QUANTIZED_TABLE_H_

#include <cstdint>
#include <optional>
#include <variant>

#include "absl/status/statusor.h"
#include "pluck/shape/tensor_shape.h"
#include "pluck/types/tensor_view.h"

namespace pluck {

namespace internal {
struct TableState;
}  // namespace internal

// Set these by name: more may be added at the end.
struct BlockFormat {
  int64_t bits = 0;  // 2, 4 or 8. The first code is in a byte's low bits.
  // The elements in a block, 1 or more. A row's last block may be shorter.
  int64_t block_size = 0;
  // Whether the codes, and a tensor of zero points, are signed.
  bool is_signed = false;
  // The elements in a row. By default, as many as the row's bytes hold.
  std::optional<int64_t> width = std::nullopt;
};

// One zero point shared by all blocks, or a tensor with one for each block.
// There is no default, because onnxruntime's depends on the type: 2^(bits - 1)
// for codes in uint8, and 0 for int4 and uint4.
using ZeroPoint = std::variant<int64_t, TensorView>;

// The values are ggml's own type numbers, so a GGUF tensor's type may be cast
// to this. FromGgml refuses any other type by its name.
enum class GgmlType {
  kQ4_0 = 2,
  kQ4_1 = 3,
  kQ5_0 = 6,
  kQ5_1 = 7,
  kQ8_0 = 8,
  kQ4_K = 12,
  kQ5_K = 13,
  kQ6_K = 14,
  kIQ4_NL = 20,
};

class QuantizedTable {
 public:
  // A move makes a copy, so a moved-from table stays valid. Copies are cheap.
  QuantizedTable(const QuantizedTable&) = default;
  QuantizedTable& operator=(const QuantizedTable&) = default;

  // The layout of onnxruntime's GatherBlockQuantized, where an element is
  // (code - zero point) * scale.
  //
  // The scales are {rows, blocks} of float32, float16 or bfloat16; with one
  // block, they may be {rows}. The codes, and a tensor of zero points, each
  // have one of these forms:
  //
  // - {rows, bytes} of uint8, or of int8 if signed. Each row starts a new byte.
  // - {rows, width} of a packed type, whose rows may share a byte.
  // - A vector of that packed tensor's bytes. Codes then need `format.width`.
  static absl::StatusOr<QuantizedTable> FromBlocks(const TensorView& codes,
                                                   const TensorView& scales,
                                                   const ZeroPoint& zero_point,
                                                   const BlockFormat& format);

  // {rows, bytes} of uint8, as PyTorch's embedding_bag_*_prepack writes them.
  // Each row has its codes, a scale and a bias, and an element is
  // code * scale + bias. The scale and the bias are float32 for 8 bits, and
  // float16 for 4 or 2.
  static absl::StatusOr<QuantizedTable> FromFusedRows(const TensorView& rows,
                                                      int64_t bits);

  // {rows, bytes} of uint8, as in FBGEMM's table-batched embeddings
  // (scale_bias_last = false). Each row has a float16 scale, a float16 bias,
  // `width` codes and any padding. The index -1 is a pruned id: it gives zeros,
  // and adds nothing to a bag.
  static absl::StatusOr<QuantizedTable> FromTableBatchedRows(
      const TensorView& rows, int64_t bits, int64_t width);

  // {rows, bytes} of uint8, where each row is whole blocks of `type`.
  static absl::StatusOr<QuantizedTable> FromGgml(const TensorView& rows,
                                                 GgmlType type);

  // {rows, width}.
  TensorShape shape() const;

 private:
  friend struct internal::TableState;

  explicit QuantizedTable(const internal::TableState& state);

  // The layout of the rows, which is private. It is kept here, and not on the
  // heap, so that a table may be made for each call.
  char rows_[192] = {};
  TensorView codes_;
  TensorView scales_;
  TensorView zero_points_;
};

}  // namespace pluck

#endif  // PLUCK_KERNELS_QUANTIZED_TABLE_H_
