#include "pluck/kernels/scatter_elements.h"

#include "pluck/kernels/internal/scatter/indexed_scatter.h"

namespace pluck {

using namespace internal;  // NOLINT(google-build-using-namespace)

absl::StatusOr<TensorShape> InferScatterElementsShape(
    const TensorShape& data, const TensorShape& indices,
    const TensorShape& updates, int64_t axis) {
  return InferScatterShapeBy(IndexedBy::kElements, data, indices, updates,
                             axis);
}

absl::StatusOr<Tensor> ScatterElements(const Context& context,
                                       const TensorView& data,
                                       const TensorView& indices,
                                       const TensorView& updates, int64_t axis,
                                       const ScatterOptions& options) {
  NewTensor output(context);
  return output.Take(ScatterTo(context, IndexedBy::kElements, data, indices,
                               updates, axis, options, output));
}

absl::Status ScatterElementsInto(const Context& context, const TensorView& data,
                                 const TensorView& indices,
                                 const TensorView& updates, int64_t axis,
                                 const MutableTensorView& out,
                                 const ScatterOptions& options) {
  GivenTensor output(out);
  return ScatterTo(context, IndexedBy::kElements, data, indices, updates, axis,
                   options, output);
}

absl::Status ScatterElementsInPlace(const Context& context,
                                    const MutableTensorView& data,
                                    const TensorView& indices,
                                    const TensorView& updates, int64_t axis,
                                    const ScatterOptions& options) {
  return ScatterElementsInto(context, data, indices, updates, axis, data,
                             options);
}

}  // namespace pluck
