#include "pluck/kernels/internal/scatter/indexed_scatter.h"

#include "pluck/kernels/internal/layout/checks.h"
#include "pluck/kernels/internal/scatter/scatter_steps.h"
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

absl::Status CheckAndScatter(Call& call, IndexedBy by, const TensorView& data,
                             const TensorView& indices,
                             const TensorView& updates, int64_t axis,
                             const ScatterOptions& options, Output& output,
                             bool are_times) {
  PLUCK_RETURN_IF_ERROR(CheckDataAndIndices(data, indices));
  PLUCK_RETURN_IF_ERROR(CheckLikeData("updates", updates, data,
                                      options.reduction == Reduction::kNone));
  if (options.mode < ScatterMode::kError || options.mode > ScatterMode::kDrop) {
    return Invalid("mode ", static_cast<int>(options.mode), " is not known");
  }
  const std::optional<Arithmetic> arithmetic =
      are_times ? ArithmeticOfTimes(options.reduction)
                : ArithmeticOf(data.type(), options.reduction);
  if (!arithmetic) return NoSuchArithmetic(data.type(), options.reduction);
  PLUCK_ASSIGN_OR_RETURN(
      const TensorShape picked,
      PickedShape(by, data.shape(), indices.shape(), updates.shape(), axis));
  PLUCK_ASSIGN_OR_RETURN(const int64_t elements, picked.CheckedSize());
  PLUCK_ASSIGN_OR_RETURN(const MutableTensorView out,
                         call.ProvideView(output, data.type(), data.shape()));
  output.ExpectWork(elements);
  static_assert(static_cast<int>(ScatterMode::kDrop) ==
                static_cast<int>(IndexMode::kFill));
  return ScatterByIndices(
      call, {data, updates, picked, *arithmetic, out, output.may_allocate()},
      by, indices, *ResolveAxis(data.shape(), axis),
      {static_cast<IndexMode>(options.mode), options.padding_index});
}

// Not inlined, so that a tiny call does not set up this stack frame.
[[gnu::noinline]] absl::Status PlanAndScatter(
    const Context& context, IndexedBy by, const TensorView& data,
    const TensorView& indices, const TensorView& updates, int64_t axis,
    const ScatterOptions& options, Output& output, bool are_times) {
  Call call(context, NameOf(by), {&data, &indices, &updates}, axis,
            OutputForms::kStridedOrInPlace);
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
