// The C interface's quantised tables, GatherReduce and GatherDequantize.

#include <cstring>
#include <optional>

#include "pluck/interop/c_boundary.h"
#include "pluck/kernels/gather_dequantize.h"
#include "pluck/kernels/gather_reduce.h"

struct pluck_table {
  pluck::QuantizedTable table;
};

namespace {

using namespace pluck;            // NOLINT(google-build-using-namespace)
using namespace pluck::internal;  // NOLINT(google-build-using-namespace)

absl::StatusOr<std::optional<TensorView>> InOrNone(const char* name,
                                                   const DLTensor* tensor) {
  if (tensor == nullptr) return std::nullopt;
  return In(name, tensor);
}

absl::StatusOr<std::optional<TensorShape>> ShapeOrNone(const char* name,
                                                       const DLTensor* tensor) {
  if (tensor == nullptr) return std::nullopt;
  return ShapeOf(name, tensor);
}

// `*table` stays null after an error.
template <typename Make>
pluck_status MakeTable(pluck_table** table, const Make& make) {
  return Guard([&] {
    PLUCK_RETURN_IF_ERROR(NotNull("table", table));
    *table = nullptr;
    PLUCK_ASSIGN_OR_RETURN(const QuantizedTable made, make());
    *table = new pluck_table{made};
    return absl::OkStatus();
  });
}

absl::StatusOr<ZeroPoint> ZeroPointOf(const DLTensor* tensor) {
  PLUCK_ASSIGN_OR_RETURN(const TensorView view, In("zero_point", tensor));
  if (view.shape().NumDimensions() == 0 &&
      view.type() != DataType::GetType<int64_t>())
    return Invalid("a single zero_point must be an int64, not ",
                   DataType::ToString(view.type()));
  if (view.type() != DataType::GetType<int64_t>() || view.size() != 1)
    return ZeroPoint(view);
  int64_t number = 0;
  std::memcpy(&number, view.data(), sizeof(number));
  return ZeroPoint(number);
}

template <typename Data>
absl::Status RunGatherReduce(const pluck_context* context, const Data& data,
                             const DLTensor* indices, const DLTensor* offsets,
                             const DLTensor* out,
                             const pluck_gather_reduce_options* given) {
  PLUCK_ASSIGN_OR_RETURN(const auto c, ReadOptions(given));
  if (c.reduction < PLUCK_BAG_SUM || c.reduction > PLUCK_BAG_MAX)
    return Invalid("reduction ", c.reduction, " is not known");
  PLUCK_RETURN_IF_ERROR(NotNull("context", context));
  PLUCK_ASSIGN_OR_RETURN(const auto a, InOrNone("indices", indices));
  PLUCK_ASSIGN_OR_RETURN(const auto b, InOrNone("offsets", offsets));
  PLUCK_ASSIGN_OR_RETURN(const MutableTensorView to, Out(out));
  GatherReduceOptions options;
  options.reduction = static_cast<BagReduction>(c.reduction);
  PLUCK_ASSIGN_OR_RETURN(options.weights, InOrNone("weights", c.weights));
  options.padding_index = PaddingIndexOf(c);
  options.result_type = to.type();
  return GatherReduceInto(context->context, data, a, b, to, options);
}

}  // namespace

pluck_status pluck_table_from_blocks(const DLTensor* codes,
                                     const DLTensor* scales,
                                     const DLTensor* zero_point,
                                     const pluck_block_format* format,
                                     pluck_table** table) {
  return MakeTable(table, [&]() -> absl::StatusOr<QuantizedTable> {
    PLUCK_ASSIGN_OR_RETURN(const auto c, ReadOptions(format));
    PLUCK_ASSIGN_OR_RETURN(const TensorView a, In("codes", codes));
    PLUCK_ASSIGN_OR_RETURN(const TensorView b, In("scales", scales));
    PLUCK_ASSIGN_OR_RETURN(const ZeroPoint zero, ZeroPointOf(zero_point));
    BlockFormat blocks = {c.bits, c.block_size, c.is_signed != 0};
    if (c.width != 0) blocks.width = c.width;
    return QuantizedTable::FromBlocks(a, b, zero, blocks);
  });
}

pluck_status pluck_table_from_fused_rows(const DLTensor* rows, int64_t bits,
                                         pluck_table** table) {
  return MakeTable(table, [&]() -> absl::StatusOr<QuantizedTable> {
    PLUCK_ASSIGN_OR_RETURN(const TensorView view, In("rows", rows));
    return QuantizedTable::FromFusedRows(view, bits);
  });
}

pluck_status pluck_table_from_table_batched_rows(const DLTensor* rows,
                                                 int64_t bits, int64_t width,
                                                 pluck_table** table) {
  return MakeTable(table, [&]() -> absl::StatusOr<QuantizedTable> {
    PLUCK_ASSIGN_OR_RETURN(const TensorView view, In("rows", rows));
    return QuantizedTable::FromTableBatchedRows(view, bits, width);
  });
}

pluck_status pluck_table_from_ggml(const DLTensor* rows, int32_t type,
                                   pluck_table** table) {
  return MakeTable(table, [&]() -> absl::StatusOr<QuantizedTable> {
    PLUCK_ASSIGN_OR_RETURN(const TensorView view, In("rows", rows));
    return QuantizedTable::FromGgml(view, static_cast<GgmlType>(type));
  });
}

pluck_status pluck_table_shape(const pluck_table* table, pluck_shape* out) {
  return Guard([&] {
    PLUCK_RETURN_IF_ERROR(NotNull("table", table));
    return Give(table->table.shape(), out);
  });
}

void pluck_table_destroy(pluck_table* table) { delete table; }

pluck_status pluck_infer_gather_reduce_shape(const DLTensor* data,
                                             const DLTensor* indices,
                                             const DLTensor* offsets,
                                             pluck_shape* out) {
  return Guard([&] {
    PLUCK_ASSIGN_OR_RETURN(const TensorShape a, ShapeOf("data", data));
    PLUCK_ASSIGN_OR_RETURN(const auto b, ShapeOrNone("indices", indices));
    PLUCK_ASSIGN_OR_RETURN(const auto c, ShapeOrNone("offsets", offsets));
    return Give(InferGatherReduceShape(a, b, c), out);
  });
}

pluck_status pluck_gather_reduce(const pluck_context* context,
                                 const DLTensor* data, const DLTensor* indices,
                                 const DLTensor* offsets, const DLTensor* out,
                                 const pluck_gather_reduce_options* options) {
  return Guard([&] {
    PLUCK_ASSIGN_OR_RETURN(const TensorView view, In("data", data));
    return RunGatherReduce(context, view, indices, offsets, out, options);
  });
}

pluck_status pluck_gather_reduce_table(
    const pluck_context* context, const pluck_table* table,
    const DLTensor* indices, const DLTensor* offsets, const DLTensor* out,
    const pluck_gather_reduce_options* options) {
  return Guard([&] {
    PLUCK_RETURN_IF_ERROR(NotNull("table", table));
    return RunGatherReduce(context, table->table, indices, offsets, out,
                           options);
  });
}

pluck_status pluck_infer_gather_dequantize_shape(const pluck_table* table,
                                                 const DLTensor* indices,
                                                 pluck_shape* out) {
  return Guard([&] {
    PLUCK_RETURN_IF_ERROR(NotNull("table", table));
    PLUCK_ASSIGN_OR_RETURN(const TensorShape shape,
                           ShapeOf("indices", indices));
    return Give(InferGatherDequantizeShape(table->table.shape(), shape), out);
  });
}

pluck_status pluck_gather_dequantize(
    const pluck_context* context, const pluck_table* table,
    const DLTensor* indices, const DLTensor* out,
    const pluck_gather_dequantize_options* options) {
  return Guard([&] {
    PLUCK_ASSIGN_OR_RETURN(const auto c, ReadOptions(options));
    PLUCK_ASSIGN_OR_RETURN(const IndexMode mode, IndexModeOf(c.mode));
    PLUCK_RETURN_IF_ERROR(NotNull("context", context));
    PLUCK_RETURN_IF_ERROR(NotNull("table", table));
    PLUCK_ASSIGN_OR_RETURN(const TensorView view, In("indices", indices));
    PLUCK_ASSIGN_OR_RETURN(const MutableTensorView to, Out(out));
    return GatherDequantizeInto(context->context, table->table, view, to,
                                {to.type(), mode, PaddingIndexOf(c)});
  });
}
