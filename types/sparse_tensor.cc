#include "pluck/types/sparse_tensor.h"

#include "pluck/base/status.h"
#include "pluck/shape/output_shape.h"

namespace pluck {

absl::StatusOr<SparseTensor> SparseTensor::Create(
    const TensorShape& dense_shape, Tensor coordinates, Tensor values) {
  using internal::Invalid;
  using internal::WithErrorPrefix;
  const size_t rank = dense_shape.NumDimensions();
  PLUCK_RETURN_IF_ERROR(
      WithErrorPrefix("SparseTensor", internal::CheckRank(rank)));
  PLUCK_RETURN_IF_ERROR(
      WithErrorPrefix("SparseTensor", dense_shape.CheckedSize().status()));
  if (values.shape().NumDimensions() != 1) {
    return Invalid("SparseTensor: values must have rank 1, not shape ",
                   values.shape());
  }
  const TensorShape expected = {values.size(), static_cast<int64_t>(rank)};
  if (coordinates.type() != DataType::GetType<int64_t>() ||
      coordinates.shape() != expected) {
    return Invalid("SparseTensor: coordinates must be int64 ", expected,
                   ", not ", DataType::ToString(coordinates.type()), " ",
                   coordinates.shape());
  }
  return SparseTensor(dense_shape, std::move(coordinates), std::move(values));
}

}  // namespace pluck
