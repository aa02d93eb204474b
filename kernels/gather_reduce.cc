#include "pluck/kernels/gather_reduce.h"

#include "pluck/kernels/internal/bags/direct_bags.h"
#include "pluck/kernels/internal/bags/run_bags.h"
#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/layout/checks.h"
#include "pluck/kernels/internal/operators.h"
#include "pluck/kernels/internal/picks/index_picks.h"
#include "pluck/kernels/internal/table_state.h"
#include "pluck/shape/output_shape.h"

namespace pluck {

namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

constexpr char kName[] = "GatherReduce";

template <typename T>
const T* OrNull(const std::optional<T>& given) {
  return given ? &*given : nullptr;
}

const TensorShape* ShapeOrNull(const TensorView* view) {
  return view != nullptr ? &view->shape() : nullptr;
}

// One call, on a table that has been checked.
class BagCall {
 public:
  // `type` is the result's unless the options say otherwise.
  BagCall(Call& call, const Table& table, const TensorShape& shape,
          MLDataType type, const TensorView* indices, const TensorView* offsets,
          const GatherReduceOptions& options)
      : call_(call),
        table_(table),
        shape_(shape),
        indices_(indices),
        offsets_(offsets),
        weights_(OrNull(options.weights)),
        options_(options),
        weight_type_(TotalTypeOf(table.element)),
        type_(type),
        padding_(options.padding_index) {}

  absl::Status Run(Output& output, BagRange wanted) {
    PLUCK_RETURN_IF_ERROR(CheckOptions());
    if (table_.quantized != nullptr && indices_ != nullptr) {
      PLUCK_ASSIGN_OR_RETURN(padding_, PaddingOf(*table_.quantized, padding_));
    }
    if (indices_ != nullptr)
      PLUCK_RETURN_IF_ERROR(CheckIntegers("indices", *indices_));
    if (offsets_ != nullptr)
      PLUCK_RETURN_IF_ERROR(CheckIntegers("offsets", *offsets_));
    PLUCK_ASSIGN_OR_RETURN(const TensorShape shape,
                           GatherReduceShape(shape_, ShapeOrNull(indices_),
                                             ShapeOrNull(offsets_)));
    if (weights_ != nullptr) PLUCK_RETURN_IF_ERROR(CheckWeights());
    PLUCK_ASSIGN_OR_RETURN(const MutableTensorView out,
                           call_.ProvideView(output, type_, shape));
    const int64_t picks = indices_ != nullptr ? indices_->size() : table_.rows;
    output.ExpectWork(picks > INT32_MAX || table_.columns > INT32_MAX
                          ? INT64_MAX
                          : picks * table_.columns);
    if (offsets_ == nullptr && picks == 0 && shape.Size() == 0)
      return absl::OkStatus();
    const BagBounds bounds =
        offsets_ != nullptr
            ? BagBounds(*offsets_, picks)
            : BagBounds(indices_->shape().SizeToDimension(
                            indices_->shape().NumDimensions() - 1),
                        indices_->shape().GetDims().back());
    PLUCK_RETURN_IF_ERROR(
        bounds.Check(indices_ != nullptr ? "indices" : "rows",
                     offsets_ != nullptr && Strides(*offsets_)[0] == 0));
    if (shape.Size() == 0) {
      return indices_ == nullptr
                 ? absl::OkStatus()
                 : CheckEveryIndex(call_.context, RowNumbers(shape_), 0, 1,
                                   *indices_, rule());
    }
    plan_ = PlanBags(
        table_,
        {bounds.bags(), picks,
         CombineOf(options_.reduction, weights_ != nullptr), rule().marks()},
        call_.resources);
    call_.Note(plan_);
    if (indices_ != nullptr && picks != 0) {
      PLUCK_RETURN_IF_ERROR(ByIndices(bounds, wanted, out));
    } else {
      Reduce({bounds, EveryRow(), wanted}, out);
    }
    return overflow_.status();
  }

 private:
  IndexRule rule() const { return {IndexMode::kError, padding_}; }

  // Checks the options, and settles the types of the result and of the totals.
  absl::Status CheckOptions() {
    const BagReduction reduction = options_.reduction;
    if (reduction < BagReduction::kSum || reduction > BagReduction::kMax)
      return Invalid("reduction ", static_cast<int>(reduction),
                     " is not known");
    if (reduction == BagReduction::kMean &&
        (table_.element == BagElement::kInt32 ||
         table_.element == BagElement::kInt64))
      return Invalid("elements of ", DataType::ToString(type_),
                     " have no mean");
    if (weights_ != nullptr && reduction != BagReduction::kSum)
      return Invalid("weights go only with the reduction \"sum\"");
    if (options_.padding_index && indices_ == nullptr)
      return Invalid("there is a padding index, but there are no indices");
    if (options_.result_type != nullptr) type_ = options_.result_type;
    if (table_.element != BagElement::kInt32)
      return CheckConverts("result", type_);
    const bool is_wide = type_ == DataType::GetType<int64_t>();
    if (is_wide || reduction == BagReduction::kSum)
      table_.element = BagElement::kWideInt32;
    if (is_wide || type_ == DataType::GetType<int32_t>())
      return absl::OkStatus();
    return Invalid("the result must be int32 or int64 for this data, not ",
                   DataType::ToString(type_));
  }

  absl::Status CheckConverts(const char* name, MLDataType type) const {
    const bool any_float = weight_type_ == DataType::GetType<float>();
    if (type == weight_type_ || (any_float && FloatFormatOf(type)))
      return absl::OkStatus();
    return Invalid("the ", name, " must be ",
                   any_float ? "float32, float16 or bfloat16"
                             : DataType::ToString(weight_type_),
                   " for this data, not ", DataType::ToString(type));
  }

  absl::Status CheckWeights() const {
    PLUCK_RETURN_IF_ERROR(CheckInput("weights", *weights_));
    PLUCK_RETURN_IF_ERROR(CheckConverts("weights", weights_->type()));
    const TensorShape wanted =
        indices_ != nullptr ? indices_->shape() : TensorShape{table_.rows};
    if (weights_->shape() == wanted) return absl::OkStatus();
    return Invalid("the weights must have the shape ", wanted,
                   ", one for each ", indices_ != nullptr ? "index" : "row",
                   ", not ", weights_->shape());
  }

  void Reduce(BagInputs inputs, const MutableTensorView& out) {
    std::optional<NumberReader> weights;
    if (weights_ != nullptr) inputs.weights = &weights.emplace(*weights_);
    const bool divides = options_.reduction == BagReduction::kMean;
    // As in FBGEMM, a pruned id counts towards a mean.
    const bool counts_pruned = divides && padding_ && !options_.padding_index;
    RunBags(call_.context, plan_, table_, inputs,
            {RowLayout(out, table_.columns), divides,
             counts_pruned ? &inputs.bounds : nullptr, overflow_},
            first_bad_);
  }

  absl::Status ByIndices(const BagBounds& bounds, BagRange wanted,
                         const MutableTensorView& out) {
    const TensorView numbers = RowNumbers(shape_);
    const IndexLayout layout = {0, 1, StridedLayout(*indices_)};
    Reduce(
        {bounds, IndexPicks(call_.context, numbers, *indices_, layout, rule()),
         wanted},
        out);
    return IndexStatus(numbers, *indices_, layout, first_bad_.get());
  }

  Call& call_;
  Table table_;
  const TensorShape& shape_;
  const TensorView* const indices_;
  const TensorView* const offsets_;
  const TensorView* const weights_;
  const GatherReduceOptions& options_;
  const MLDataType weight_type_;  // The type of weight that the loops take.
  MLDataType type_;
  std::optional<int64_t> padding_;
  BagPlan plan_;
  FirstBadIndex first_bad_;
  FirstOverflow overflow_;
};

absl::Status CheckData(const TensorView& data) {
  PLUCK_RETURN_IF_ERROR(CheckInput("data", data));
  PLUCK_RETURN_IF_ERROR(ResolveAxis(data.shape(), 0).status());
  if (data.shape().SizeFromDimension(1) < 0)
    return Invalid("the size of a row of ", data.shape(), " overflows");
  if (BagElementOf(data.type())) return absl::OkStatus();
  return Invalid(
      "the data must be float32, float16, bfloat16, float64, int32 or int64, "
      "not ",
      DataType::ToString(data.type()));
}

// These two are not inlined, so that a direct call does not set up their stack
// frames.

[[gnu::noinline]] absl::Status PlanAndReduce(const Context& context,
                                             const TensorView& data,
                                             const TensorView* indices,
                                             const TensorView* offsets,
                                             const GatherReduceOptions& options,
                                             Output& output, BagRange wanted) {
  Call call(context, kName,
            {&data, indices != nullptr ? indices : offsets, offsets,
             OrNull(options.weights)},
            std::nullopt, OutputForms::kStrided);
  if (absl::Status status = CheckData(data); !status.ok())
    return call.Finish(status);
  return call.Finish(BagCall(call, Table(data), data.shape(), data.type(),
                             indices, offsets, options)
                         .Run(output, wanted));
}

[[gnu::noinline]] absl::Status PlanAndReduce(const Context& context,
                                             const TableState& table,
                                             const TensorView* indices,
                                             const TensorView* offsets,
                                             const GatherReduceOptions& options,
                                             Output& output, BagRange wanted) {
  Call call(context, kName,
            {&table.codes, indices != nullptr ? indices : offsets, offsets,
             OrNull(options.weights), &table.scales, &table.zero_points},
            std::nullopt, OutputForms::kStrided);
  return call.Finish(
      BagCall(call, Table(table.rows), {table.rows.rows, table.rows.width},
              DataType::GetType<float>(), indices, offsets, options)
          .Run(output, wanted));
}

}  // namespace

absl::Status internal::GatherReduceTo(const Context& context,
                                      const TensorView& data,
                                      const TensorView* indices,
                                      const TensorView* offsets,
                                      const GatherReduceOptions& options,
                                      Output& output) {
  BagRange undone;
  if (indices != nullptr && TryDirectBags(context, data, nullptr, *indices,
                                          offsets, options, output, undone)) {
    return absl::OkStatus();
  }
  return PlanAndReduce(context, data, indices, offsets, options, output,
                       undone);
}

absl::Status internal::GatherReduceTo(const Context& context,
                                      const QuantizedTable& table,
                                      const TensorView* indices,
                                      const TensorView* offsets,
                                      const GatherReduceOptions& options,
                                      Output& output) {
  const TableState state = TableState::Of(table);
  BagRange undone;
  if (indices != nullptr &&
      (!state.rows.prunes || options.padding_index.value_or(-1) == -1) &&
      TryDirectBags(context, state.codes, &state.rows, *indices, offsets,
                    options, output, undone)) {
    return absl::OkStatus();
  }
  return PlanAndReduce(context, state, indices, offsets, options, output,
                       undone);
}

absl::StatusOr<TensorShape> InferGatherReduceShape(
    const TensorShape& data, const std::optional<TensorShape>& indices,
    const std::optional<TensorShape>& offsets) {
  return WithErrorPrefix(
      kName, GatherReduceShape(data, OrNull(indices), OrNull(offsets)));
}

absl::StatusOr<Tensor> GatherReduce(const Context& context,
                                    const TensorView& data,
                                    const std::optional<TensorView>& indices,
                                    const std::optional<TensorView>& offsets,
                                    const GatherReduceOptions& options) {
  NewTensor output(context);
  return output.Take(GatherReduceTo(context, data, OrNull(indices),
                                    OrNull(offsets), options, output));
}

absl::StatusOr<Tensor> GatherReduce(const Context& context,
                                    const QuantizedTable& table,
                                    const std::optional<TensorView>& indices,
                                    const std::optional<TensorView>& offsets,
                                    const GatherReduceOptions& options) {
  NewTensor output(context);
  return output.Take(GatherReduceTo(context, table, OrNull(indices),
                                    OrNull(offsets), options, output));
}

absl::Status GatherReduceInto(const Context& context, const TensorView& data,
                              const std::optional<TensorView>& indices,
                              const std::optional<TensorView>& offsets,
                              const MutableTensorView& out,
                              const GatherReduceOptions& options) {
  GivenTensor output(out);
  return GatherReduceTo(context, data, OrNull(indices), OrNull(offsets),
                        options, output);
}

absl::Status GatherReduceInto(const Context& context,
                              const QuantizedTable& table,
                              const std::optional<TensorView>& indices,
                              const std::optional<TensorView>& offsets,
                              const MutableTensorView& out,
                              const GatherReduceOptions& options) {
  GivenTensor output(out);
  return GatherReduceTo(context, table, OrNull(indices), OrNull(offsets),
                        options, output);
}

}  // namespace pluck
