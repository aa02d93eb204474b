#include "pluck/kernels/gather_nd.h"

#include "pluck/kernels/plan/indexed.h"
#include "pluck/shape/output_shape.h"

namespace pluck {
namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

constexpr absl::string_view kName = "GatherND";

absl::StatusOr<TensorShape> Check(const TensorView& data,
                                  const TensorView& indices,
                                  int64_t batch_dims) {
  PLUCK_RETURN_IF_ERROR(CheckInputs(data, indices));
  return GatherNDShape(data.shape(), indices.shape(), batch_dims);
}

absl::Status Run(const Context& context, const TensorView& data,
                 const TensorView& indices, int64_t batch_dims,
                 const MutableTensorView& out) {
  const auto dim = static_cast<size_t>(batch_dims);
  const size_t last = indices.shape().NumDimensions() - 1;
  const auto depth = static_cast<size_t>(indices.shape()[last]);
  if (data.size() == 0 || out.size() == 0) {
    return CheckEveryIndex(context, data, dim, depth, indices);
  }
  const int64_t per_batch = indices.shape().SizeHelper(dim, last);
  const Walk order(indices);
  Walk base(data, 0, dim);
  base.Push(per_batch, 0);
  Selection selection = {data, 0, dim + depth, base.size()};
  SetRegions(selection, dim, per_batch);
  IndexPicks picks(context, data, dim, depth, indices, order, IndexMode::kError,
                   &base);
  PLUCK_RETURN_IF_ERROR(SelectRows(context, selection, picks, out));
  return picks.Outcome();
}

}  // namespace

absl::StatusOr<TensorShape> InferGatherNDShape(const TensorShape& data,
                                               const TensorShape& indices,
                                               int64_t batch_dims) {
  return WithErrorPrefix(kName, GatherNDShape(data, indices, batch_dims));
}

absl::StatusOr<Tensor> GatherND(const Context& context, const TensorView& data,
                                const TensorView& indices, int64_t batch_dims) {
  const auto run = [&](const auto& out) {
    return Run(context, data, indices, batch_dims, out);
  };
  return WithErrorPrefix(kName,
                         AllocateAndRun(context, data.type(),
                                        Check(data, indices, batch_dims), run));
}

absl::Status GatherNDInto(const Context& context, const TensorView& data,
                          const TensorView& indices, int64_t batch_dims,
                          const MutableTensorView& out) {
  const auto run = [&](const auto& to) {
    return Run(context, data, indices, batch_dims, to);
  };
  return WithErrorPrefix(
      kName, CheckAndRun(out, data.type(), Check(data, indices, batch_dims),
                         {&data, &indices}, run));
}

}  // namespace pluck
