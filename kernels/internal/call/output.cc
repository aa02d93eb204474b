#include "pluck/kernels/internal/call/output.h"

#include <utility>

#include "pluck/base/status.h"
#include "pluck/kernels/internal/layout/checks.h"

namespace pluck::internal {

absl::StatusOr<void*> NewTensor::Provide(MLDataType type,
                                         const TensorShape& shape) {
  tensor_ = AllocateTensor(context_, type, shape);
  if (!tensor_.ok()) return tensor_.status();
  return tensor_->data();
}

absl::StatusOr<Tensor> NewTensor::Take(absl::Status outcome) {
  if (!outcome.ok()) return outcome;
  return std::move(tensor_);
}

absl::StatusOr<void*> GivenTensor::Provide(MLDataType type,
                                           const TensorShape& shape) {
  PLUCK_RETURN_IF_ERROR(CheckOutput(out_, type, shape, inputs_));
  return out_.data();
}

absl::Status GivenTensor::CheckEarly(MLDataType type) const {
  return CheckOutput(out_, type, out_.shape(), inputs_);
}

absl::StatusOr<void*> ProvideApartFrom(
    Output& output, MLDataType type, const TensorShape& shape,
    absl::Span<const TensorView> planes,
    absl::Span<const TensorView* const> others) {
  PLUCK_ASSIGN_OR_RETURN(void* const data, output.Provide(type, shape));
  if (output.may_allocate()) return data;
  const MutableTensorView out(type, data, shape);
  for (const TensorView& plane : planes)
    PLUCK_RETURN_IF_ERROR(CheckOutput(out, type, shape, {&plane}));
  PLUCK_RETURN_IF_ERROR(CheckOutput(out, type, shape, others));
  return data;
}

}  // namespace pluck::internal
