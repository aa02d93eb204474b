// A sparse tensor in coordinate format.
//
//   absl::StatusOr<SparseTensor> sparse = DenseToSparse(context, dense);
//   const int64_t stored = sparse->values().size();

#ifndef PLUCK_TYPES_SPARSE_TENSOR_H_
#define PLUCK_TYPES_SPARSE_TENSOR_H_

#include <utility>

#include "absl/status/statusor.h"
#include "pluck/shape/tensor_shape.h"
#include "pluck/types/data_type.h"
#include "pluck/types/tensor.h"

namespace pluck {

// Move-only. pluck/kernels/sparse.h converts to and from dense tensors.
class SparseTensor {
 public:
  // `values` is [N]; `coordinates` is int64, [N, rank of dense_shape]. The
  // coordinates themselves are checked by whatever reads them.
  static absl::StatusOr<SparseTensor> Create(const TensorShape& dense_shape,
                                             Tensor coordinates, Tensor values);

  MLDataType type() const { return values_.type(); }
  const TensorShape& dense_shape() const { return dense_shape_; }
  const Tensor& coordinates() const { return coordinates_; }
  const Tensor& values() const { return values_; }

 private:
  SparseTensor(const TensorShape& dense_shape, Tensor coordinates,
               Tensor values)
      : coordinates_(std::move(coordinates)), values_(std::move(values)) {
    dense_shape_ = dense_shape;  // A copy, since the argument may be borrowing.
  }

  TensorShape dense_shape_;
  Tensor coordinates_;
  Tensor values_;
};

}  // namespace pluck

#endif  // PLUCK_TYPES_SPARSE_TENSOR_H_
