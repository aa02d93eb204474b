// TopK, as in ONNX: the best k elements along an axis, and their indices.
//
//   const float logits[] = {1, 9, 3, 9};
//   absl::StatusOr<TopKResult> top = TopK(context, {logits, {4}}, /*k=*/3);
//   // top->values is 9 9 3, and top->indices is 1 3 2.
//
// The result is the first k of a stable sort, so of equal elements the first
// wins. A NaN is above every number, and -0.0 equals 0.0. Values keep their
// bits. The elements are bools, integers, float16, bfloat16, float32 or
// float64.
//
// Each task takes scratch in proportion to k, from the allocator if the stack
// has too little. k is at most 2^31.

#ifndef PLUCK_KERNELS_TOP_K_H_
#define PLUCK_KERNELS_TOP_K_H_

#include <cstdint>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/options.h"
#include "pluck/shape/tensor_shape.h"
#include "pluck/types/tensor.h"
#include "pluck/types/tensor_view.h"

namespace pluck {

struct TopKResult {
  Tensor values;
  Tensor indices;
};

// The shape of `x` with `k` on the axis, which both results have.
absl::StatusOr<TensorShape> InferTopKShape(const TensorShape& x, int64_t k,
                                           int64_t axis = -1);

absl::StatusOr<TopKResult> TopK(const Context& context, const TensorView& x,
                                int64_t k, int64_t axis = -1,
                                const TopKOptions& options = {});

// The outputs are contiguous, and overlap neither `x` nor each other.
absl::Status TopKInto(const Context& context, const TensorView& x, int64_t k,
                      int64_t axis, const MutableTensorView& values,
                      const MutableTensorView& indices,
                      const TopKOptions& options = {});

}  // namespace pluck

#endif  // PLUCK_KERNELS_TOP_K_H_
