#include "pluck/kernels/gather_dequantize.h"

#include "pluck/kernels/internal/bags/dequantize.h"
#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/layout/checks.h"
#include "pluck/kernels/internal/operators.h"
#include "pluck/kernels/internal/picks/index_picks.h"
#include "pluck/kernels/internal/picks/plain_picks.h"
#include "pluck/kernels/internal/table_state.h"
#include "pluck/shape/output_shape.h"

namespace pluck {

namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

constexpr char kName[] = "GatherDequantize";

absl::StatusOr<TensorShape> ShapeOf(const TensorShape& table,
                                    const TensorShape& indices) {
  if (table.NumDimensions() != 2)
    return Invalid("a table has rows and a width, not the shape ", table);
  return GatherShape(table, indices, 0, 0);
}

MLDataType ResultTypeOf(const GatherDequantizeOptions& options) {
  return options.result_type != nullptr ? options.result_type
                                        : DataType::GetType<float>();
}

// Returns whether it has made the whole call. See picks/plain_picks.h.
PLUCK_TINY_PATH bool TryTinyCall(const Context& context,
                                 const TableState& table,
                                 const TensorView& indices,
                                 const GatherDequantizeOptions& options,
                                 Output& output) {
  const QuantizedRows& rows = table.rows;
  const std::optional<FloatFormat> format =
      FloatFormatOf(ResultTypeOf(options));
  PlainPicks picks;
  if (!format || options.padding_index || !IsKnown(options.mode) ||
      !picks.DescribeRowNumbers(rows.rows, rows.width, indices) ||
      !picks.IsTiny(context)) {
    return false;
  }
  if (rows.prunes &&
      !GetIndexLoops(TargetOf(context))
           .AreBelow(
               indices.data(), picks.index_bytes, indices.size(),
               LimitOf(rows.rows, picks.index_bytes, /*is_signed=*/true))) {
    return false;
  }
  void* out = nullptr;
  if (!output.ProvideEarly(
          ResultTypeOf(options), picks.shape,
          {&table.codes, &indices, &table.scales, &table.zero_points}, out,
          OutputForms::kStrided))
    return false;
  int64_t gap = 0;
  if (output.strided() != nullptr) {
    const std::optional<RowStrides> strides =
        EvenStridesOf(*output.strided(), 0, 1);
    if (!strides) return false;
    gap = strides->row - rows.width * BytesOf(*format);
  }
  const auto dequantize = [&] {
    DequantizeFewRows(TargetOf(context), rows, *format, picks.runs, gap, out);
    return true;
  };
  return picks.WithRowNumbers(TargetOf(context), options.mode, dequantize) &&
         FinishWithoutCall(context, kName, table.codes, &indices);
}

absl::Status Run(Call& call, const QuantizedRows& rows,
                 const TensorView& indices,
                 const GatherDequantizeOptions& options, Output& output) {
  PLUCK_RETURN_IF_ERROR(CheckIntegers("indices", indices));
  PLUCK_RETURN_IF_ERROR(CheckIndexMode(options.mode));
  const MLDataType type = ResultTypeOf(options);
  if (!FloatFormatOf(type)) {
    return Invalid("the result must be float32, float16 or bfloat16, not ",
                   DataType::ToString(type));
  }
  IndexRule rule = {options.mode};
  PLUCK_ASSIGN_OR_RETURN(rule.padding, PaddingOf(rows, options.padding_index));
  const TensorView numbers = RowNumbers({rows.rows, rows.width});
  PLUCK_ASSIGN_OR_RETURN(const TensorShape shape,
                         ShapeOf(numbers.shape(), indices.shape()));
  PLUCK_ASSIGN_OR_RETURN(const MutableTensorView out,
                         call.ProvideView(output, type, shape));
  if (shape.Size() == 0)
    return CheckEveryIndex(call.context, numbers, 0, 1, indices, rule);

  const RowLayout out_rows(out, rows.width);
  const DequantizePlan plan =
      PlanDequantize(Table(rows), out_rows, rule.marks(), call.resources);
  call.Note(plan);
  const IndexLayout layout = {0, 1, StridedLayout(indices)};
  FirstBadIndex first_bad;
  RunDequantize(call.context, plan, rows,
                IndexPicks(call.context, numbers, indices, layout, rule),
                out_rows, first_bad);
  return IndexStatus(numbers, indices, layout, first_bad.get());
}

}  // namespace

absl::Status internal::GatherDequantizeTo(
    const Context& context, const QuantizedTable& table,
    const TensorView& indices, const GatherDequantizeOptions& options,
    Output& output) {
  const TableState state = TableState::Of(table);
  if (TryTinyCall(context, state, indices, options, output))
    return absl::OkStatus();
  Call call(context, kName,
            {&state.codes, &indices, &state.scales, &state.zero_points},
            std::nullopt, OutputForms::kStrided);
  return call.Finish(Run(call, state.rows, indices, options, output));
}

absl::StatusOr<TensorShape> InferGatherDequantizeShape(
    const TensorShape& table, const TensorShape& indices) {
  return WithErrorPrefix(kName, ShapeOf(table, indices));
}

absl::StatusOr<Tensor> GatherDequantize(
    const Context& context, const QuantizedTable& table,
    const TensorView& indices, const GatherDequantizeOptions& options) {
  NewTensor output(context);
  return output.Take(
      GatherDequantizeTo(context, table, indices, options, output));
}

absl::Status GatherDequantizeInto(const Context& context,
                                  const QuantizedTable& table,
                                  const TensorView& indices,
                                  const MutableTensorView& out,
                                  const GatherDequantizeOptions& options) {
  GivenTensor output(out);
  return GatherDequantizeTo(context, table, indices, options, output);
}

}  // namespace pluck
