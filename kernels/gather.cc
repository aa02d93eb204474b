#include "pluck/kernels/gather.h"

#include "absl/base/attributes.h"
#include "pluck/kernels/call.h"
#include "pluck/kernels/layout/addressing.h"
#include "pluck/kernels/layout/checks.h"
#include "pluck/kernels/rows/index_picks.h"
#include "pluck/kernels/rows/tiny_gather.h"
#include "pluck/kernels/steps.h"
#include "pluck/shape/output_shape.h"

namespace pluck {
namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

constexpr char kName[] = "Gather";

absl::StatusOr<TensorShape> Check(const TensorView& data,
                                  const TensorView& indices, int64_t axis,
                                  const GatherOptions& options) {
  PLUCK_RETURN_IF_ERROR(CheckDataAndIndices(data, indices));
  if (options.mode < IndexMode::kError || options.mode > IndexMode::kFill) {
    return Invalid("mode ", static_cast<int>(options.mode), " is not known");
  }
  if (const auto& fill = options.fill) {
    PLUCK_RETURN_IF_ERROR(CheckInput("fill", *fill));
    if (options.mode != IndexMode::kFill) {
      return Invalid("there is a fill value, but the mode is not fill");
    }
    if (fill->type() != data.type() || fill->size() != 1) {
      return Invalid("fill must be one ", DataType::ToString(data.type()),
                     ", not ", DataType::ToString(fill->type()), " ",
                     fill->shape());
    }
  }
  return GatherShape(data.shape(), indices.shape(), axis, options.batch_dims);
}

absl::Status Run(Call& call, const TensorView& data, const TensorView& indices,
                 int64_t axis, const GatherOptions& options,
                 const MutableTensorView& out) {
  const size_t dim = *ResolveAxis(data.shape(), axis);
  if (data.size() == 0 || out.size() == 0) {
    PLUCK_RETURN_IF_ERROR(
        CheckEveryIndex(call.context, data, dim, 1, indices, options.mode));
    if (out.size() == 0) return absl::OkStatus();
  }
  return CopyByIndices(call,
                       DescribeGather(data, indices, dim, options.batch_dims),
                       data, indices, out, options.mode,
                       options.fill ? options.fill->data() : nullptr);
}

// Whether the call was tiny, and has been done.
ABSL_ATTRIBUTE_ALWAYS_INLINE inline bool RunIfTiny(
    const Context& context, const TensorView& data, const TensorView& indices,
    int64_t axis, const GatherOptions& options, const MutableTensorView& out) {
  if (options.batch_dims != 0 || options.mode != IndexMode::kError ||
      options.fill) {
    return false;
  }
  const std::optional<TinyGather> plan =
      PlanTinyGather(TuningOf(context), data, indices, axis, out);
  return plan && RunTinyGather(*plan, data, indices, out);
}

// These two are out of line, so that a tiny call does not set up their stack.

ABSL_ATTRIBUTE_NOINLINE absl::Status TraceTiny(const Context& context,
                                               const TensorView& data,
                                               const TensorView& indices,
                                               int64_t axis) {
  Call call(context, kName, &data, &indices, axis);
  call.copy = CopyPlan{Traversal::kTiny};
  return call.Finish(absl::OkStatus());
}

ABSL_ATTRIBUTE_NOINLINE absl::Status PlanAndRunInto(
    const Context& context, const TensorView& data, const TensorView& indices,
    int64_t axis, const MutableTensorView& out, const GatherOptions& options) {
  Call call(context, kName, &data, &indices, axis);
  const auto run = [&](const auto& to) {
    return Run(call, data, indices, axis, options, to);
  };
  return call.Finish(CheckAndRun(
      out, data.type(), Check(data, indices, axis, options),
      {&data, &indices, options.fill ? &*options.fill : nullptr}, run));
}

}  // namespace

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
  Call call(context, kName, &data, &indices, axis);
  const auto run = [&](const auto& out) {
    if (!RunIfTiny(context, data, indices, axis, options, out)) {
      return Run(call, data, indices, axis, options, out);
    }
    call.copy = CopyPlan{Traversal::kTiny};
    return absl::OkStatus();
  };
  return call.Finish(AllocateAndRun(context, data.type(),
                                    Check(data, indices, axis, options), run));
}

absl::Status GatherInto(const Context& context, const TensorView& data,
                        const TensorView& indices, int64_t axis,
                        const MutableTensorView& out,
                        const GatherOptions& options) {
  if (!RunIfTiny(context, data, indices, axis, options, out)) {
    return PlanAndRunInto(context, data, indices, axis, out, options);
  }
  return Access::TraceOf(context) == nullptr
             ? absl::OkStatus()
             : TraceTiny(context, data, indices, axis);
}

}  // namespace pluck
