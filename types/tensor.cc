#include "pluck/types/tensor.h"

#include <utility>

#include "pluck/base/once.h"
#include "pluck/base/status.h"

namespace pluck {
namespace {

const MutableTensorView& Nothing() {
  return internal::Once([] {
    return MutableTensorView(DataType::GetType<float>(), nullptr, {0});
  });
}

}  // namespace

Tensor::Tensor() : view_(Nothing()) {}

Tensor::Tensor(MLDataType type, void* data, const TensorShape& shape,
               Deleter deleter)
    : view_(type, data, shape), deleter_(std::move(deleter)) {}

absl::StatusOr<Tensor> Tensor::Adopt(MLDataType type, void* data,
                                     const TensorShape& shape,
                                     Deleter deleter) {
  Tensor tensor(type, data, shape, std::move(deleter));
  PLUCK_RETURN_IF_ERROR(tensor.view().Validate());
  return tensor;
}

Tensor::Tensor(Tensor&& other) noexcept
    : view_(std::exchange(other.view_, Nothing())),
      deleter_(std::exchange(other.deleter_, nullptr)) {}

Tensor& Tensor::operator=(Tensor&& other) noexcept {
  Tensor taken(std::move(other));
  std::swap(view_, taken.view_);
  std::swap(deleter_, taken.deleter_);
  return *this;
}

Tensor::~Tensor() {
  if (deleter_) deleter_(view_.data());
}

}  // namespace pluck
