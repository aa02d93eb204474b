#include "pluck/kernels/gather_nd.h"

#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/gather/copy_steps.h"
#include "pluck/kernels/internal/gather/tiny_gather.h"
#include "pluck/kernels/internal/layout/addressing.h"
#include "pluck/kernels/internal/layout/checks.h"
#include "pluck/kernels/internal/operators.h"
#include "pluck/kernels/internal/picks/index_picks.h"
#include "pluck/shape/output_shape.h"

namespace pluck {
namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

constexpr char kName[] = "GatherND";

absl::Status Run(Call& call, const TensorView& data, const TensorView& indices,
                 int64_t batch_dims, Output& output) {
  PLUCK_RETURN_IF_ERROR(CheckDataAndIndices(data, indices));
  PLUCK_ASSIGN_OR_RETURN(
      const TensorShape shape,
      GatherNDShape(data.shape(), indices.shape(), batch_dims));
  PLUCK_ASSIGN_OR_RETURN(const MutableTensorView out,
                         call.ProvideView(output, data.type(), shape));
  if (data.size() == 0 || indices.size() == 0) {
    return CheckEveryIndex(call.context, data, batch_dims,
                           indices.shape().GetDims().back(), indices);
  }
  return CopyByIndices(call, {data, indices, out, output.may_allocate()},
                       [&](const TensorView& from) {
                         return DescribeGatherND(from, indices, batch_dims);
                       });
}

}  // namespace

PLUCK_TINY_PATH absl::Status internal::GatherNDTo(const Context& context,
                                                  const TensorView& data,
                                                  const TensorView& indices,
                                                  int64_t batch_dims,
                                                  Output& output) {
  if (batch_dims == 0 &&
      TryTinyGather(context, kName, IndexedBy::kTuples, data, indices, 0,
                    IndexMode::kError, data.type(), output)) {
    return absl::OkStatus();
  }
  Call call(context, kName, {&data, &indices}, std::nullopt,
            OutputForms::kStrided);
  return call.Finish(Run(call, data, indices, batch_dims, output));
}

absl::StatusOr<TensorShape> InferGatherNDShape(const TensorShape& data,
                                               const TensorShape& indices,
                                               int64_t batch_dims) {
  return WithErrorPrefix(kName, GatherNDShape(data, indices, batch_dims));
}

absl::StatusOr<Tensor> GatherND(const Context& context, const TensorView& data,
                                const TensorView& indices, int64_t batch_dims) {
  NewTensor output(context);
  return output.Take(GatherNDTo(context, data, indices, batch_dims, output));
}

absl::Status GatherNDInto(const Context& context, const TensorView& data,
                          const TensorView& indices, int64_t batch_dims,
                          const MutableTensorView& out) {
  GivenTensor output(out);
  return GatherNDTo(context, data, indices, batch_dims, output);
}

}  // namespace pluck
