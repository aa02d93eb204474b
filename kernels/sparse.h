// Between dense tensors and sparse ones in coordinate format.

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

// Other elements are zero, or empty strings. Coordinates may come in any order.
// One outside the shape is OutOfRange, and one that repeats InvalidArgument.
absl::StatusOr<Tensor> SparseToDense(const Context& context,
                                     const SparseTensor& sparse);

}  // namespace pluck

#endif  // PLUCK_KERNELS_SPARSE_H_
