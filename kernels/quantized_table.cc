#include "pluck/kernels/quantized_table.h"

#include <algorithm>
#include <cstring>
#include <string>

#include "pluck/base/status.h"
#include "pluck/dispatch/tasks.h"
#include "pluck/kernels/internal/bags/ggml_types.h"
#include "pluck/kernels/internal/bags/table.h"
#include "pluck/kernels/internal/layout/checks.h"
#include "pluck/kernels/internal/table_state.h"

namespace pluck {

namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)
using E = ElementType;

constexpr char kName[] = "QuantizedTable";

// This limit keeps the position of any bit within 63 bits, even in broadcast
// codes.
constexpr int64_t kMostElements = int64_t{1} << 56;

std::string Describe(const TensorView& view) {
  return absl::StrCat(DataType::ToString(view.type()), " ", view.shape());
}

size_t RankOf(const TensorView& view) { return view.shape().NumDimensions(); }

const uint8_t* DataOf(const TensorView& view) {
  return static_cast<const uint8_t*>(view.data());
}

absl::StatusOr<Packing> PackingOf(int64_t bits) {
  if (bits == 8) return Packing::k8Bits;
  if (bits == 4) return Packing::k4Bits;
  if (bits == 2) return Packing::k2Bits;
  return Invalid("bits must be 2, 4 or 8, not ", bits);
}

absl::Status CheckSize(int64_t rows, absl::int128 width) {
  if (width >= 0 && width <= kMostElements &&
      rows * std::max<absl::int128>(width, 1) <= kMostElements) {
    return absl::OkStatus();
  }
  return Invalid(rows, " rows of width ", width,
                 " are outside the limit of 0 to 2^56 elements");
}

absl::Status CheckCodeType(const char* name, const TensorView& view,
                           const BlockFormat& format) {
  PLUCK_RETURN_IF_ERROR(CheckInput(name, view));
  const E type = view.type()->element_type();
  const bool is_signed =
      type == E::kInt8 || type == E::kInt4 || type == E::kInt2;
  const bool is_unsigned =
      type == E::kUInt8 || type == E::kUInt4 || type == E::kUInt2;
  const int64_t bits = view.type()->BitWidth();
  if ((!is_signed && !is_unsigned) || (bits < 8 && bits != format.bits)) {
    return Invalid("the ", name, " must be bytes that hold ", format.bits,
                   "-bit integers with no gaps, not ", Describe(view));
  }
  // uint8 may hold signed or unsigned codes.
  if (type == E::kUInt8 || is_signed == format.is_signed)
    return absl::OkStatus();
  return Invalid("the ", name, " are ", Describe(view), ", but the format is ",
                 format.is_signed ? "signed" : "not signed");
}

// Describes `view` as `rows` by `count` integers of `bits` bits. `unit` names
// what `count` counts in an error: "elements" or "blocks".
absl::StatusOr<CodePlane> CodePlaneOf(const char* name, const TensorView& view,
                                      int64_t rows, int64_t count,
                                      const char* unit, int64_t bits) {
  const TensorShape by_rows = {rows, DivideUp(count * bits, 8)};
  const TensorShape flat = {DivideUp(rows * count * bits, 8)};
  const bool is_packed = KindOf(view.type()) == ElementKind::kPacked;
  const TensorShape wanted = is_packed           ? TensorShape{rows, count}
                             : RankOf(view) == 1 ? flat
                                                 : by_rows;
  if (view.shape() != wanted) {
    return Invalid("for ", rows, " rows of ", count, " ", unit, " at ", bits,
                   " bits, the ", name, " must have the shape ", wanted,
                   ", not ", view.shape());
  }
  if (is_packed) return CodePlane{DataOf(view), 0, count * bits, 1};
  const Strides strides(view);
  if (RankOf(view) == 1)
    return CodePlane{DataOf(view), 0, count * bits, strides[0]};
  return CodePlane{DataOf(view), strides[0], 0,
                   by_rows[1] > 1 ? strides[1] : 1};
}

absl::StatusOr<absl::int128> WidthOf(const TensorView& codes,
                                     const BlockFormat& format) {
  if (format.width) return *format.width;
  if (RankOf(codes) != 2) {
    return Invalid("the codes must be a matrix, or a vector with a width, not ",
                   Describe(codes));
  }
  return absl::int128(codes.shape()[1]) * codes.type()->BitWidth() /
         format.bits;
}

absl::StatusOr<FloatPlane> ScalesOf(const TensorView& scales,
                                    const QuantizedRows& table, int64_t blocks,
                                    int64_t block_size) {
  const std::optional<FloatFormat> format = FloatFormatOf(scales.type());
  if (!format) {
    return Invalid("the scales must be float32, float16 or bfloat16, not ",
                   DataType::ToString(scales.type()));
  }
  const TensorShape wanted = {table.rows, blocks};
  const bool is_vector =
      blocks == 1 && scales.shape() == TensorShape{table.rows};
  if (!is_vector && scales.shape() != wanted) {
    return Invalid("for ", table.rows, " rows of ", table.width,
                   " elements in blocks of ", block_size,
                   ", the scales must have the shape ", wanted, ", not ",
                   scales.shape());
  }
  const Strides strides(scales);
  return FloatPlane{DataOf(scales), strides[0], is_vector ? 0 : strides[1],
                    *format};
}

absl::StatusOr<QuantizedRows> DescribeBlocks(const TensorView& codes,
                                             const TensorView& scales,
                                             const ZeroPoint& zero_point,
                                             const BlockFormat& format) {
  QuantizedRows table;
  PLUCK_ASSIGN_OR_RETURN(table.packing, PackingOf(format.bits));
  if (format.block_size < 1)
    return Invalid("block_size must be 1 or more, not ", format.block_size);
  PLUCK_RETURN_IF_ERROR(CheckCodeType("codes", codes, format));
  PLUCK_RETURN_IF_ERROR(CheckInput("scales", scales));
  PLUCK_ASSIGN_OR_RETURN(const absl::int128 width, WidthOf(codes, format));
  const TensorView& with_rows = RankOf(codes) >= 2 ? codes : scales;
  table.rows = RankOf(with_rows) == 0 ? 1 : with_rows.shape()[0];
  PLUCK_RETURN_IF_ERROR(CheckSize(table.rows, width));
  table.width = static_cast<int64_t>(width);
  table.block_size =
      std::min(format.block_size, std::max<int64_t>(table.width, 1));
  table.is_signed = format.is_signed;
  const int64_t blocks = DivideUp(table.width, table.block_size);
  PLUCK_ASSIGN_OR_RETURN(table.codes,
                         CodePlaneOf("codes", codes, table.rows, table.width,
                                     "elements", format.bits));
  PLUCK_ASSIGN_OR_RETURN(table.scales,
                         ScalesOf(scales, table, blocks, format.block_size));
  if (const auto* const plane = std::get_if<TensorView>(&zero_point)) {
    PLUCK_RETURN_IF_ERROR(CheckCodeType("zero points", *plane, format));
    PLUCK_ASSIGN_OR_RETURN(table.zero_points,
                           CodePlaneOf("zero points", *plane, table.rows,
                                       blocks, "blocks", format.bits));
    return table;
  }
  const int64_t number = *std::get_if<int64_t>(&zero_point);
  const int64_t least = format.is_signed ? -(1 << (format.bits - 1)) : 0;
  const int64_t most = least + (1 << format.bits) - 1;
  if (number < least || number > most) {
    return Invalid("zero point ", number, " is outside [", least, ", ", most,
                   "], the range of the codes");
  }
  table.zero_point = static_cast<int32_t>(number);
  return table;
}

// For the formats that keep scales among the codes. Sets the number of rows,
// and puts the codes at the start of each row.
absl::StatusOr<QuantizedRows> DescribeByteRows(const TensorView& rows) {
  PLUCK_RETURN_IF_ERROR(CheckInput("rows", rows));
  if (rows.type()->element_type() != E::kUInt8 || RankOf(rows) != 2)
    return Invalid("the rows must be a matrix of uint8, not ", Describe(rows));
  const Strides strides(rows);
  if (rows.size() != 0 && rows.shape()[1] > 1 && strides[1] != 1) {
    return Invalid("the bytes of each row must be contiguous, not ", strides[1],
                   " apart");
  }
  PLUCK_RETURN_IF_ERROR(
      CheckSize(rows.shape()[0], absl::int128(rows.shape()[1]) * 4));
  QuantizedRows table;
  table.rows = rows.shape()[0];
  table.codes = {DataOf(rows), strides[0], 0, 1};
  return table;
}

// The address `offset` bytes into the first row, if there is one.
const uint8_t* InFirstRow(const TensorView& rows, int64_t offset) {
  return DataOf(rows) + (rows.size() == 0 ? 0 : offset);
}

absl::StatusOr<QuantizedRows> DescribeFused(const TensorView& rows,
                                            int64_t bits) {
  PLUCK_ASSIGN_OR_RETURN(QuantizedRows table, DescribeByteRows(rows));
  PLUCK_ASSIGN_OR_RETURN(table.packing, PackingOf(bits));
  const FloatFormat format =
      bits == 8 ? FloatFormat::kFloat32 : FloatFormat::kFloat16;
  const int64_t code_bytes = rows.shape()[1] - 2 * BytesOf(format);
  if (code_bytes < 0) {
    return Invalid("a row of ", rows.shape()[1], " bytes has no room for the ",
                   2 * BytesOf(format), " of its scale and bias");
  }
  table.width = code_bytes * 8 / bits;
  table.block_size = std::max<int64_t>(table.width, 1);
  table.scales = table.biases = {InFirstRow(rows, code_bytes),
                                 table.codes.row_stride, 0, format};
  table.biases.data = InFirstRow(rows, code_bytes + BytesOf(format));
  table.is_fused = true;
  return table;
}

absl::StatusOr<QuantizedRows> DescribeTableBatched(const TensorView& rows,
                                                   int64_t bits,
                                                   int64_t width) {
  constexpr int64_t kHeaderBytes = 2 * BytesOf(FloatFormat::kFloat16);
  PLUCK_ASSIGN_OR_RETURN(QuantizedRows table, DescribeByteRows(rows));
  PLUCK_ASSIGN_OR_RETURN(table.packing, PackingOf(bits));
  PLUCK_RETURN_IF_ERROR(CheckSize(table.rows, width));
  const int64_t bytes = kHeaderBytes + DivideUp(width * bits, 8);
  if (rows.shape()[1] < bytes) {
    return Invalid("a scale, a bias and ", width, " codes of ", bits,
                   " bits take ", bytes, " bytes, but a row has ",
                   rows.shape()[1]);
  }
  table.width = width;
  table.block_size = std::max<int64_t>(width, 1);
  table.scales = table.biases = {DataOf(rows), table.codes.row_stride, 0,
                                 FloatFormat::kFloat16};
  table.biases.data = InFirstRow(rows, kHeaderBytes / 2);
  table.codes.data = InFirstRow(rows, kHeaderBytes);
  table.is_fused = width * bits % 8 == 0;
  table.prunes = true;
  return table;
}

absl::StatusOr<QuantizedRows> DescribeGgml(const TensorView& rows,
                                           GgmlType type) {
  const auto number = static_cast<int64_t>(type);
  PLUCK_ASSIGN_OR_RETURN(const Packing packing, PackingOfGgmlType(number));
  PLUCK_ASSIGN_OR_RETURN(QuantizedRows table, DescribeByteRows(rows));
  const PackedBlock block = BlockOf(table.packing = packing);
  if (rows.shape()[1] % block.bytes != 0) {
    return Invalid("a row of ", rows.shape()[1], " bytes is not made of ",
                   NameOfGgmlType(number), "'s blocks of ", block.bytes);
  }
  table.width = rows.shape()[1] / block.bytes * block.elements;
  return table;
}

}  // namespace

QuantizedTable::QuantizedTable(const TableState& state)
    : codes_(state.codes),
      scales_(state.scales),
      zero_points_(state.zero_points) {
  std::memcpy(rows_, &state.rows, sizeof(state.rows));
}

TensorShape QuantizedTable::shape() const {
  const QuantizedRows rows = TableState::Of(*this).rows;
  return {rows.rows, rows.width};
}

absl::StatusOr<QuantizedTable> QuantizedTable::FromBlocks(
    const TensorView& codes, const TensorView& scales,
    const ZeroPoint& zero_point, const BlockFormat& format) {
  PLUCK_ASSIGN_OR_RETURN(
      const QuantizedRows table,
      WithErrorPrefix(kName,
                      DescribeBlocks(codes, scales, zero_point, format)));
  const auto* const plane = std::get_if<TensorView>(&zero_point);
  return QuantizedTable(
      TableState{table, codes, scales, plane != nullptr ? *plane : codes});
}

absl::StatusOr<QuantizedTable> QuantizedTable::FromFusedRows(
    const TensorView& rows, int64_t bits) {
  PLUCK_ASSIGN_OR_RETURN(const QuantizedRows table,
                         WithErrorPrefix(kName, DescribeFused(rows, bits)));
  return QuantizedTable(TableState{table, rows, rows, rows});
}

absl::StatusOr<QuantizedTable> QuantizedTable::FromTableBatchedRows(
    const TensorView& rows, int64_t bits, int64_t width) {
  PLUCK_ASSIGN_OR_RETURN(
      const QuantizedRows table,
      WithErrorPrefix(kName, DescribeTableBatched(rows, bits, width)));
  return QuantizedTable(TableState{table, rows, rows, rows});
}

absl::StatusOr<QuantizedTable> QuantizedTable::FromGgml(const TensorView& rows,
                                                        GgmlType type) {
  PLUCK_ASSIGN_OR_RETURN(const QuantizedRows table,
                         WithErrorPrefix(kName, DescribeGgml(rows, type)));
  return QuantizedTable(TableState{table, rows, rows, rows});
}

}  // namespace pluck
