#include "pluck/kernels/internal/scatter/indexed_scatter.h"

#include <algorithm>

#include "pluck/kernels/internal/layout/checks.h"
#include "pluck/kernels/internal/scatter/scatter_mean.h"
#include "pluck/kernels/internal/scatter/scatter_request.h"
#include "pluck/kernels/internal/scatter/tiny_scatter.h"
#include "pluck/shape/output_shape.h"

namespace pluck::internal {

namespace {

const char* NameOf(IndexedBy by) {
  return by == IndexedBy::kAxis       ? "Scatter"
         : by == IndexedBy::kElements ? "ScatterElements"
                                      : "ScatterND";
}

// Returns the shape that the matching gather would give, or an error if the
// updates cannot be broadcast to that shape.
absl::StatusOr<TensorShape> PickedShape(IndexedBy by, const TensorShape& data,
                                        const TensorShape& indices,
                                        const TensorShape& updates,
                                        int64_t axis) {
  PLUCK_ASSIGN_OR_RETURN(
      TensorShape picked,
      by == IndexedBy::kAxis       ? GatherShape(data, indices, axis, 0)
      : by == IndexedBy::kElements ? GatherElementsShape(data, indices, axis)
                                   : GatherNDShape(data, indices, 0));
  PLUCK_RETURN_IF_ERROR(
      CheckBroadcast("updates", updates, picked, "what the indices pick"));
  return picked;
}

// Returns the shape of the updates that `update_indices` pick.
absl::StatusOr<TensorShape> CheckUpdateIndices(
    const TensorView& data, const TensorView& indices,
    const TensorView& updates, int64_t axis, const TensorView& update_indices) {
  PLUCK_RETURN_IF_ERROR(CheckIntegers("update_indices", update_indices));
  if (update_indices.shape() != indices.shape()) {
    return Invalid("update_indices must have the shape of the indices, ",
                   indices.shape(), ", not ", update_indices.shape());
  }
  if (updates.shape().NumDimensions() != data.shape().NumDimensions()) {
    return Invalid("with update_indices, the updates ", updates.shape(),
                   " must have the rank of the data ", data.shape());
  }
  if (KindOf(data.type()) == ElementKind::kPacked)
    return Invalid("update_indices cannot pick packed elements of ",
                   DataType::ToString(data.type()));
  return GatherShape(updates.shape(), indices.shape(), axis, 0);
}

absl::Status CheckWeights(const TensorView& data, const TensorView& indices,
                          const ScatterOptions& options) {
  if (options.reduction != Reduction::kAdd)
    return Invalid("weights go only with the reduction \"add\"");
  if (!IsRealNumber(data.type()))
    return Invalid("elements of ", DataType::ToString(data.type()),
                   " take no weights");
  PLUCK_RETURN_IF_ERROR(CheckLikeData("weights", *options.weights, data));
  return CheckBroadcast("weights", options.weights->shape(), indices.shape(),
                        "the shape of the indices");
}

// Checks the options that add inputs, and returns the shape that the matching
// gather would give.
[[gnu::noinline]] absl::StatusOr<TensorShape> CheckExtras(
    const Context& context, IndexedBy by, const TensorView& data,
    const TensorView& indices, const TensorView& updates, int64_t axis,
    const ScatterOptions& options) {
  PLUCK_RETURN_IF_ERROR(ResolveAxis(data.shape(), axis).status());
  if (by != IndexedBy::kAxis)
    return Invalid("only Scatter takes weights and update_indices");
  if (options.weights)
    PLUCK_RETURN_IF_ERROR(CheckWeights(data, indices, options));
  if (!options.update_indices)
    return PickedShape(by, data.shape(), indices.shape(), updates.shape(),
                       axis);
  PLUCK_ASSIGN_OR_RETURN(const TensorShape gathered,
                         CheckUpdateIndices(data, indices, updates, axis,
                                            *options.update_indices));
  PLUCK_ASSIGN_OR_RETURN(
      TensorShape picked,
      PickedShape(by, data.shape(), indices.shape(), gathered, axis));
  PLUCK_RETURN_IF_ERROR(WithErrorPrefix(
      "update_indices",
      CheckEveryIndex(context, updates, *ResolveAxis(updates.shape(), axis), 1,
                      *options.update_indices)));
  return picked;
}

absl::Status CheckAndScatter(Call& call, IndexedBy by, const TensorView& data,
                             const TensorView& indices,
                             const TensorView& updates, int64_t axis,
                             const ScatterOptions& options, Output& output,
                             bool are_times) {
  PLUCK_RETURN_IF_ERROR(CheckDataAndIndices(data, indices));
  PLUCK_RETURN_IF_ERROR(CheckLikeData("updates", updates, data,
                                      options.reduction == Reduction::kNone));
  PLUCK_ASSIGN_OR_RETURN(const IndexRule rule,
                         RuleOf(options.mode, options.padding_index));
  const bool is_mean = options.reduction == Reduction::kMean;
  if (are_times && (is_mean || options.weights || !options.include_self))
    return Invalid(
        "times take no mean and no weights, and always include themselves");
  const std::optional<Arithmetic> arithmetic =
      are_times ? ArithmeticOfTimes(options.reduction)
                : ArithmeticOf(data.type(), options.reduction);
  if (is_mean ? !IsRealNumber(data.type()) : !arithmetic)
    return NoSuchArithmetic(data.type(), options.reduction);
  PLUCK_ASSIGN_OR_RETURN(
      const TensorShape picked,
      options.weights || options.update_indices
          ? CheckExtras(call.context, by, data, indices, updates, axis, options)
          : PickedShape(by, data.shape(), indices.shape(), updates.shape(),
                        axis));
  PLUCK_ASSIGN_OR_RETURN(const int64_t elements, picked.CheckedSize());
  PLUCK_ASSIGN_OR_RETURN(const MutableTensorView out,
                         call.ProvideView(output, data.type(), data.shape()));
  output.ExpectWork(is_mean ? std::max(elements, data.size()) : elements);
  const ScatterRequest request = {
      by, indices, *ResolveAxis(data.shape(), axis), rule, picked, options};
  const Destination to = {data, out, output.may_allocate()};
  return is_mean ? ScatterMean(call, request, to, updates)
                 : ReduceInto(call, request, to, updates, options.reduction,
                              *arithmetic);
}

// Not inlined, so that a tiny call does not set up this stack frame.
[[gnu::noinline]] absl::Status PlanAndScatter(
    const Context& context, IndexedBy by, const TensorView& data,
    const TensorView& indices, const TensorView& updates, int64_t axis,
    const ScatterOptions& options, Output& output, bool are_times) {
  Call call(
      context, NameOf(by),
      {&data, &indices, &updates, options.weights ? &*options.weights : nullptr,
       options.update_indices ? &*options.update_indices : nullptr},
      axis, OutputForms::kStridedOrInPlace);
  return call.Finish(CheckAndScatter(call, by, data, indices, updates, axis,
                                     options, output, are_times));
}

}  // namespace

absl::StatusOr<TensorShape> InferScatterShapeBy(IndexedBy by,
                                                const TensorShape& data,
                                                const TensorShape& indices,
                                                const TensorShape& updates,
                                                int64_t axis) {
  PLUCK_RETURN_IF_ERROR(WithErrorPrefix(
      NameOf(by), PickedShape(by, data, indices, updates, axis).status()));
  return SameShape(data);
}

absl::Status ScatterTo(const Context& context, IndexedBy by,
                       const TensorView& data, const TensorView& indices,
                       const TensorView& updates, int64_t axis,
                       const ScatterOptions& options, Output& output,
                       bool are_times) {
  if (!are_times && TryTinyScatter(context, NameOf(by), by, data, indices,
                                   updates, axis, options, output)) {
    return absl::OkStatus();
  }
  return PlanAndScatter(context, by, data, indices, updates, axis, options,
                        output, are_times);
}

}  // namespace pluck::internal
