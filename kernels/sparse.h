// Conversions between dense tensors and sparse tensors in coordinate format.
//
//   const float dense[] = {0, 4, 5, 0};
//   absl::StatusOr<SparseTensor> sparse =
//       DenseToSparse(context, {dense, {2, 2}});  // Its values are 4 5.
//   SparseToDense(context, *sparse);              // 0 4 5 0

#ifndef PLUCK_KERNELS_SPARSE_H_
#define PLUCK_KERNELS_SPARSE_H_

#include "absl/status/statusor.h"
#include "pluck/dispatch/context.h"
#include "pluck/types/sparse_tensor.h"
#include "pluck/types/tensor.h"
#include "pluck/types/tensor_view.h"

namespace pluck {

// Keeps what NonZero finds, in row-major order.
absl::StatusOr<SparseTensor> DenseToSparse(const Context& context,
                                           const TensorView& dense);

// Elements with no value become zero, or empty strings. Coordinates may come in
// any order. A coordinate outside the shape is an OutOfRange error, and a
// repeated coordinate is an InvalidArgument error.
absl::StatusOr<Tensor> SparseToDense(const Context& context,
                                     const SparseTensor& sparse);

}  // namespace pluck

#endif  // PLUCK_KERNELS_SPARSE_H_
