#include "pluck/kernels/gather_elements.h"

#include "pluck/kernels/call.h"
#include "pluck/kernels/layout/addressing.h"
#include "pluck/kernels/layout/checks.h"
#include "pluck/kernels/rows/index_picks.h"
#include "pluck/kernels/steps.h"
#include "pluck/shape/output_shape.h"

namespace pluck {
namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

constexpr char kName[] = "GatherElements";

absl::StatusOr<TensorShape> Check(const TensorView& data,
                                  const TensorView& indices, int64_t axis) {
  PLUCK_RETURN_IF_ERROR(CheckDataAndIndices(data, indices));
  return GatherElementsShape(data.shape(), indices.shape(), axis);
}

absl::Status Run(Call& call, const TensorView& data, const TensorView& indices,
                 int64_t axis, const MutableTensorView& out) {
  const size_t dim = *ResolveAxis(data.shape(), axis);
  if (data.size() == 0 || out.size() == 0) {
    return CheckEveryIndex(call.context, data, dim, 1, indices);
  }
  return CopyByIndices(call, DescribeGatherElements(data, indices, dim), data,
                       indices, out);
}

}  // namespace

absl::StatusOr<TensorShape> InferGatherElementsShape(const TensorShape& data,
                                                     const TensorShape& indices,
                                                     int64_t axis) {
  return WithErrorPrefix(kName, GatherElementsShape(data, indices, axis));
}

absl::StatusOr<Tensor> GatherElements(const Context& context,
                                      const TensorView& data,
                                      const TensorView& indices, int64_t axis) {
  Call call(context, kName, &data, &indices, axis);
  const auto run = [&](const auto& out) {
    return Run(call, data, indices, axis, out);
  };
  return call.Finish(
      AllocateAndRun(context, data.type(), Check(data, indices, axis), run));
}

absl::Status GatherElementsInto(const Context& context, const TensorView& data,
                                const TensorView& indices, int64_t axis,
                                const MutableTensorView& out) {
  Call call(context, kName, &data, &indices, axis);
  const auto run = [&](const auto& to) {
    return Run(call, data, indices, axis, to);
  };
  return call.Finish(CheckAndRun(out, data.type(), Check(data, indices, axis),
                                 {&data, &indices}, run));
}

}  // namespace pluck
