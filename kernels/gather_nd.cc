#include "pluck/kernels/gather_nd.h"

#include "pluck/kernels/call.h"
#include "pluck/kernels/layout/addressing.h"
#include "pluck/kernels/layout/checks.h"
#include "pluck/kernels/rows/index_picks.h"
#include "pluck/kernels/steps.h"
#include "pluck/shape/output_shape.h"

namespace pluck {
namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

constexpr char kName[] = "GatherND";

absl::StatusOr<TensorShape> Check(const TensorView& data,
                                  const TensorView& indices,
                                  int64_t batch_dims) {
  PLUCK_RETURN_IF_ERROR(CheckDataAndIndices(data, indices));
  return GatherNDShape(data.shape(), indices.shape(), batch_dims);
}

absl::Status Run(Call& call, const TensorView& data, const TensorView& indices,
                 int64_t batch_dims, const MutableTensorView& out) {
  if (data.size() == 0 || out.size() == 0) {
    return CheckEveryIndex(call.context, data, batch_dims,
                           indices.shape().GetDims().back(), indices);
  }
  return CopyByIndices(call, DescribeGatherND(data, indices, batch_dims), data,
                       indices, out);
}

}  // namespace

absl::StatusOr<TensorShape> InferGatherNDShape(const TensorShape& data,
                                               const TensorShape& indices,
                                               int64_t batch_dims) {
  return WithErrorPrefix(kName, GatherNDShape(data, indices, batch_dims));
}

absl::StatusOr<Tensor> GatherND(const Context& context, const TensorView& data,
                                const TensorView& indices, int64_t batch_dims) {
  Call call(context, kName, &data, &indices);
  const auto run = [&](const auto& out) {
    return Run(call, data, indices, batch_dims, out);
  };
  return call.Finish(AllocateAndRun(context, data.type(),
                                    Check(data, indices, batch_dims), run));
}

absl::Status GatherNDInto(const Context& context, const TensorView& data,
                          const TensorView& indices, int64_t batch_dims,
                          const MutableTensorView& out) {
  Call call(context, kName, &data, &indices);
  const auto run = [&](const auto& to) {
    return Run(call, data, indices, batch_dims, to);
  };
  return call.Finish(CheckAndRun(out, data.type(),
                                 Check(data, indices, batch_dims),
                                 {&data, &indices}, run));
}

}  // namespace pluck
