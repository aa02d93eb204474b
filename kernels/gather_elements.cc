#include "pluck/kernels/gather_elements.h"

#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/gather/copy_steps.h"
#include "pluck/kernels/internal/gather/tiny_gather.h"
#include "pluck/kernels/internal/layout/checks.h"
#include "pluck/kernels/internal/operators.h"
#include "pluck/kernels/internal/picks/index_picks.h"
#include "pluck/shape/output_shape.h"

namespace pluck {
namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

constexpr char kName[] = "GatherElements";

absl::Status Run(Call& call, const TensorView& data, const TensorView& indices,
                 int64_t axis, Output& output) {
  PLUCK_RETURN_IF_ERROR(CheckDataAndIndices(data, indices));
  PLUCK_ASSIGN_OR_RETURN(
      const TensorShape shape,
      GatherElementsShape(data.shape(), indices.shape(), axis));
  PLUCK_ASSIGN_OR_RETURN(const MutableTensorView out,
                         call.ProvideView(output, data.type(), shape));
  const size_t dim = *ResolveAxis(data.shape(), axis);
  if (data.size() == 0 || indices.size() == 0) {
    return CheckEveryIndex(call.context, data, dim, 1, indices);
  }
  return CopyAlongAxis(call, {data, indices, out, output.may_allocate()},
                       IndexedBy::kElements, dim, 0);
}

}  // namespace

PLUCK_TINY_PATH absl::Status internal::GatherElementsTo(
    const Context& context, const TensorView& data, const TensorView& indices,
    int64_t axis, Output& output) {
  if (TryTinyGather(context, kName, IndexedBy::kElements, data, indices, axis,
                    IndexMode::kError, data.type(), output)) {
    return absl::OkStatus();
  }
  Call call(context, kName, {&data, &indices}, axis, OutputForms::kStrided);
  return call.Finish(Run(call, data, indices, axis, output));
}

absl::StatusOr<TensorShape> InferGatherElementsShape(const TensorShape& data,
                                                     const TensorShape& indices,
                                                     int64_t axis) {
  return WithErrorPrefix(kName, GatherElementsShape(data, indices, axis));
}

absl::StatusOr<Tensor> GatherElements(const Context& context,
                                      const TensorView& data,
                                      const TensorView& indices, int64_t axis) {
  NewTensor output(context);
  return output.Take(GatherElementsTo(context, data, indices, axis, output));
}

absl::Status GatherElementsInto(const Context& context, const TensorView& data,
                                const TensorView& indices, int64_t axis,
                                const MutableTensorView& out) {
  GivenTensor output(out);
  return GatherElementsTo(context, data, indices, axis, output);
}

}  // namespace pluck
