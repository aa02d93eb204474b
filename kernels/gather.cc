#include "pluck/kernels/gather.h"

#include "absl/base/attributes.h"
#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/gather/copy_steps.h"
#include "pluck/kernels/internal/gather/tiny_gather.h"
#include "pluck/kernels/internal/layout/checks.h"
#include "pluck/kernels/internal/layout/conversion.h"
#include "pluck/kernels/internal/operators.h"
#include "pluck/kernels/internal/picks/index_picks.h"
#include "pluck/shape/output_shape.h"

namespace pluck {
namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

constexpr char kName[] = "Gather";

MLDataType ResultTypeOf(const TensorView& data, const GatherOptions& options) {
  return options.result_type != nullptr ? options.result_type : data.type();
}

absl::StatusOr<TensorShape> Check(const TensorView& data,
                                  const TensorView& indices, int64_t axis,
                                  const GatherOptions& options) {
  PLUCK_RETURN_IF_ERROR(CheckDataAndIndices(data, indices));
  PLUCK_RETURN_IF_ERROR(CheckIndexMode(options.mode));
  const MLDataType type = ResultTypeOf(data, options);
  if (type != data.type() && !Converts(data.type(), type)) {
    return Invalid("data of ", DataType::ToString(data.type()),
                   " cannot give a result of ", DataType::ToString(type),
                   ": only float32 converts, to and from float16 or bfloat16");
  }
  if (const auto& fill = options.fill) {
    PLUCK_RETURN_IF_ERROR(CheckInput("fill", *fill));
    if (options.mode != IndexMode::kFill && !options.padding_index) {
      return Invalid(
          "there is a fill value, but the mode is not fill and there is no "
          "padding index");
    }
    if (fill->type() != type || fill->size() != 1) {
      return Invalid("fill must be one ", DataType::ToString(type), ", not ",
                     DataType::ToString(fill->type()), " ", fill->shape());
    }
  }
  return GatherShape(data.shape(), indices.shape(), axis, options.batch_dims);
}

absl::Status Run(Call& call, const TensorView& data, const TensorView& indices,
                 int64_t axis, const GatherOptions& options, Output& output) {
  PLUCK_ASSIGN_OR_RETURN(const TensorShape shape,
                         Check(data, indices, axis, options));
  PLUCK_ASSIGN_OR_RETURN(
      const MutableTensorView out,
      call.ProvideView(output, ResultTypeOf(data, options), shape));
  const size_t dim = *ResolveAxis(data.shape(), axis);
  const IndexRule rule = {options.mode, options.padding_index};
  if (data.size() == 0 || indices.size() == 0) {
    PLUCK_RETURN_IF_ERROR(
        CheckEveryIndex(call.context, data, dim, 1, indices, rule));
    if (shape.Size() == 0) return absl::OkStatus();
  }
  return CopyAlongAxis(call,
                       {data, indices, out, output.may_allocate(), rule,
                        options.fill ? options.fill->data() : nullptr},
                       IndexedBy::kAxis, dim, options.batch_dims);
}

// Not inlined, so that a tiny call does not set up this stack frame.
ABSL_ATTRIBUTE_NOINLINE absl::Status PlanAndRun(
    const Context& context, const TensorView& data, const TensorView& indices,
    int64_t axis, const GatherOptions& options, Output& output) {
  Call call(context, kName,
            {&data, &indices, options.fill ? &*options.fill : nullptr}, axis,
            OutputForms::kStrided);
  return call.Finish(Run(call, data, indices, axis, options, output));
}

}  // namespace

PLUCK_TINY_PATH absl::Status internal::GatherTo(
    const Context& context, const TensorView& data, const TensorView& indices,
    int64_t axis, const GatherOptions& options, Output& output) {
  const MLDataType type = ResultTypeOf(data, options);
  if (options.batch_dims == 0 &&
      (type == data.type() ||
       (data.size() > 0 && Converts(data.type(), type))) &&
      !options.fill && !options.padding_index && IsKnown(options.mode) &&
      TryTinyGather(context, kName, IndexedBy::kAxis, data, indices, axis,
                    options.mode, type, output)) {
    return absl::OkStatus();
  }
  return PlanAndRun(context, data, indices, axis, options, output);
}

absl::StatusOr<TensorShape> InferGatherShape(const TensorShape& data,
                                             const TensorShape& indices,
                                             int64_t axis,
                                             const GatherOptions& options) {
  return WithErrorPrefix(kName,
                         GatherShape(data, indices, axis, options.batch_dims));
}

absl::StatusOr<Tensor> Gather(const Context& context, const TensorView& data,
                              const TensorView& indices, int64_t axis,
                              const GatherOptions& options) {
  NewTensor output(context);
  return output.Take(GatherTo(context, data, indices, axis, options, output));
}

absl::Status GatherInto(const Context& context, const TensorView& data,
                        const TensorView& indices, int64_t axis,
                        const MutableTensorView& out,
                        const GatherOptions& options) {
  GivenTensor output(out);
  return GatherTo(context, data, indices, axis, options, output);
}

}  // namespace pluck
