#include "pluck/kernels/internal/call/output.h"

#include <utility>

#include "pluck/base/status.h"
#include "pluck/kernels/internal/layout/checks.h"

namespace pluck::internal {
namespace {

constexpr char kWhatChoosesTheType[] =
    ". The type follows the inputs, or an option such as result_type, "
    "index_type or coordinate_type";

absl::Status CheckGiven(const MutableTensorView& out, MLDataType type,
                        const TensorShape& shape) {
  absl::Status status = CheckOutput(out, type, shape);
  if (status.ok() || out.type() == type) return status;
  return Invalid(status.message(), kWhatChoosesTheType);
}

}  // namespace

bool Output::ProvideAndKeep(MLDataType type, const ShapeParts& shape,
                            const Inputs& inputs, OutputForms forms) {
  Operands operands(inputs, forms);
  early_.emplace(Provide(type, shape.Joined(), operands));
  return early_->ok();
}

absl::StatusOr<void*> NewTensor::Provide(MLDataType type,
                                         const TensorShape& shape,
                                         Operands& /*operands*/) {
  tensor_ = AllocateTensor(context_, type, shape);
  if (!tensor_.ok()) return tensor_.status();
  return tensor_->data();
}

absl::StatusOr<Tensor> NewTensor::Take(absl::Status outcome) {
  if (!outcome.ok()) return outcome;
  return std::move(tensor_);
}

absl::StatusOr<void*> GivenTensor::Provide(MLDataType type,
                                           const TensorShape& shape,
                                           Operands& operands) {
  PLUCK_RETURN_IF_ERROR(CheckGiven(*given_, type, shape));
  PLUCK_RETURN_IF_ERROR(operands.AddOutput(*given_));
  return given_->data();
}

absl::Status GivenTensor::CheckEarly(MLDataType type,
                                     const Operands& operands) const {
  PLUCK_RETURN_IF_ERROR(CheckGiven(*given_, type, given_->shape()));
  return operands.CheckApart(*given_);
}

absl::StatusOr<void*> GivenRoom::Provide(MLDataType type,
                                         const TensorShape& shape,
                                         Operands& operands) {
  PLUCK_RETURN_IF_ERROR(CheckInput(name_, room_));
  if (room_.type() != type || room_.shape().NumDimensions() != 1 ||
      room_.size() < shape.Size()) {
    return Invalid(name_, " must be a vector of ", DataType::ToString(type),
                   " with room for ", shape.Size(), ", not ",
                   DataType::ToString(room_.type()), " ", room_.shape(),
                   room_.type() == type ? "" : kWhatChoosesTheType);
  }
  PLUCK_RETURN_IF_ERROR(operands.AddOutput(room_));
  return room_.data();
}

}  // namespace pluck::internal
