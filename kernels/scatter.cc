#include "pluck/kernels/scatter.h"

#include "pluck/kernels/internal/scatter/indexed_scatter.h"

namespace pluck {

using namespace internal;  // NOLINT(google-build-using-namespace)

absl::StatusOr<TensorShape> InferScatterShape(const TensorShape& data,
                                              const TensorShape& indices,
                                              const TensorShape& updates,
                                              int64_t axis) {
  return InferScatterShapeBy(IndexedBy::kAxis, data, indices, updates, axis);
}

absl::StatusOr<Tensor> Scatter(const Context& context, const TensorView& data,
                               const TensorView& indices,
                               const TensorView& updates, int64_t axis,
                               const ScatterOptions& options) {
  NewTensor output(context);
  return output.Take(ScatterTo(context, IndexedBy::kAxis, data, indices,
                               updates, axis, options, output));
}

absl::Status ScatterInto(const Context& context, const TensorView& data,
                         const TensorView& indices, const TensorView& updates,
                         int64_t axis, const MutableTensorView& out,
                         const ScatterOptions& options) {
  GivenTensor output(out);
  return ScatterTo(context, IndexedBy::kAxis, data, indices, updates, axis,
                   options, output);
}

absl::Status ScatterInPlace(const Context& context,
                            const MutableTensorView& data,
                            const TensorView& indices,
                            const TensorView& updates, int64_t axis,
                            const ScatterOptions& options) {
  return ScatterInto(context, data, indices, updates, axis, data, options);
}

}  // namespace pluck
