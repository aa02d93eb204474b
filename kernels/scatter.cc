// Scatter, ScatterElements and ScatterND, which differ only in what an index
// picks.

#include "pluck/kernels/scatter.h"

#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/layout/checks.h"
#include "pluck/kernels/internal/operators.h"
#include "pluck/kernels/internal/scatter/scatter_steps.h"
#include "pluck/kernels/scatter_elements.h"
#include "pluck/kernels/scatter_nd.h"
#include "pluck/shape/output_shape.h"

namespace pluck {
namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

const char* NameOf(IndexedBy by) {
  return by == IndexedBy::kAxis       ? "Scatter"
         : by == IndexedBy::kElements ? "ScatterElements"
                                      : "ScatterND";
}

// What the gather would give, if the updates can be broadcast to that.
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

absl::StatusOr<TensorShape> InferShape(IndexedBy by, const TensorShape& data,
                                       const TensorShape& indices,
                                       const TensorShape& updates,
                                       int64_t axis) {
  PLUCK_RETURN_IF_ERROR(WithErrorPrefix(
      NameOf(by), PickedShape(by, data, indices, updates, axis).status()));
  return SameShape(data);
}

absl::Status Run(Call& call, IndexedBy by, const TensorView& data,
                 const TensorView& indices, const TensorView& updates,
                 int64_t axis, const ScatterOptions& options, Output& output,
                 bool are_times) {
  PLUCK_RETURN_IF_ERROR(CheckDataAndIndices(data, indices));
  PLUCK_RETURN_IF_ERROR(CheckLikeData("updates", updates, data));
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
  PLUCK_ASSIGN_OR_RETURN(void* const out,
                         output.Provide(data.type(), data.shape()));
  output.ExpectWork(elements);
  static_assert(static_cast<int>(ScatterMode::kDrop) ==
                static_cast<int>(IndexMode::kFill));
  return ScatterByIndices(
      call, {data, updates, picked, *arithmetic, out, output.may_allocate()},
      by, indices, *ResolveAxis(data.shape(), axis),
      {static_cast<IndexMode>(options.mode), options.padding_index});
}

}  // namespace

absl::Status internal::ScatterTo(const Context& context, IndexedBy by,
                                 const TensorView& data,
                                 const TensorView& indices,
                                 const TensorView& updates, int64_t axis,
                                 const ScatterOptions& options, Output& output,
                                 bool are_times) {
  Call call(context, NameOf(by), &data, &indices, axis);
  return call.Finish(
      Run(call, by, data, indices, updates, axis, options, output, are_times));
}

absl::StatusOr<TensorShape> InferScatterShape(const TensorShape& data,
                                              const TensorShape& indices,
                                              const TensorShape& updates,
                                              int64_t axis) {
  return InferShape(IndexedBy::kAxis, data, indices, updates, axis);
}

absl::StatusOr<Tensor> Scatter(const Context& context, const TensorView& data,
                               const TensorView& indices,
                               const TensorView& updates, int64_t axis,
                               const ScatterOptions& options) {
  NewTensor output(context);
  return output.Take(ScatterTo(context, IndexedBy::kAxis, data, indices,
                               updates, axis, options, output));
}

absl::Status ScatterInto(const Context& context, const TensorView& data,
                         const TensorView& indices, const TensorView& updates,
                         int64_t axis, const MutableTensorView& out,
                         const ScatterOptions& options) {
  GivenTensor output(out, {UnlessInPlace(data, out), &indices, &updates});
  return ScatterTo(context, IndexedBy::kAxis, data, indices, updates, axis,
                   options, output);
}

absl::Status ScatterInPlace(const Context& context,
                            const MutableTensorView& data,
                            const TensorView& indices,
                            const TensorView& updates, int64_t axis,
                            const ScatterOptions& options) {
  return ScatterInto(context, data, indices, updates, axis, data, options);
}

absl::StatusOr<TensorShape> InferScatterElementsShape(
    const TensorShape& data, const TensorShape& indices,
    const TensorShape& updates, int64_t axis) {
  return InferShape(IndexedBy::kElements, data, indices, updates, axis);
}

absl::StatusOr<Tensor> ScatterElements(const Context& context,
                                       const TensorView& data,
                                       const TensorView& indices,
                                       const TensorView& updates, int64_t axis,
                                       const ScatterOptions& options) {
  NewTensor output(context);
  return output.Take(ScatterTo(context, IndexedBy::kElements, data, indices,
                               updates, axis, options, output));
}

absl::Status ScatterElementsInto(const Context& context, const TensorView& data,
                                 const TensorView& indices,
                                 const TensorView& updates, int64_t axis,
                                 const MutableTensorView& out,
                                 const ScatterOptions& options) {
  GivenTensor output(out, {UnlessInPlace(data, out), &indices, &updates});
  return ScatterTo(context, IndexedBy::kElements, data, indices, updates, axis,
                   options, output);
}

absl::Status ScatterElementsInPlace(const Context& context,
                                    const MutableTensorView& data,
                                    const TensorView& indices,
                                    const TensorView& updates, int64_t axis,
                                    const ScatterOptions& options) {
  return ScatterElementsInto(context, data, indices, updates, axis, data,
                             options);
}

absl::StatusOr<TensorShape> InferScatterNDShape(const TensorShape& data,
                                                const TensorShape& indices,
                                                const TensorShape& updates) {
  return InferShape(IndexedBy::kTuples, data, indices, updates, 0);
}

absl::StatusOr<Tensor> ScatterND(const Context& context, const TensorView& data,
                                 const TensorView& indices,
                                 const TensorView& updates,
                                 const ScatterOptions& options) {
  NewTensor output(context);
  return output.Take(ScatterTo(context, IndexedBy::kTuples, data, indices,
                               updates, 0, options, output));
}

absl::Status ScatterNDInto(const Context& context, const TensorView& data,
                           const TensorView& indices, const TensorView& updates,
                           const MutableTensorView& out,
                           const ScatterOptions& options) {
  GivenTensor output(out, {UnlessInPlace(data, out), &indices, &updates});
  return ScatterTo(context, IndexedBy::kTuples, data, indices, updates, 0,
                   options, output);
}

absl::Status ScatterNDInPlace(const Context& context,
                              const MutableTensorView& data,
                              const TensorView& indices,
                              const TensorView& updates,
                              const ScatterOptions& options) {
  return ScatterNDInto(context, data, indices, updates, data, options);
}

}  // namespace pluck
