#include "pluck/kernels/scatter_nd.h"

#include "pluck/kernels/internal/scatter/indexed_scatter.h"

namespace pluck {

using namespace internal;  // NOLINT(google-build-using-namespace)

absl::StatusOr<TensorShape> InferScatterNDShape(const TensorShape& data,
                                                const TensorShape& indices,
                                                const TensorShape& updates) {
  return InferScatterShapeBy(IndexedBy::kTuples, data, indices, updates, 0);
}

absl::StatusOr<Tensor> ScatterND(const Context& context, const TensorView& data,
                                 const TensorView& indices,
                                 const TensorView& updates,
                                 const ScatterOptions& options) {
  NewTensor output(context);
  return output.Take(ScatterTo(context, IndexedBy::kTuples, data, indices,
                               updates, 0, options, output));
}

absl::Status ScatterNDInto(const Context& context, const TensorView& data,
                           const TensorView& indices, const TensorView& updates,
                           const MutableTensorView& out,
                           const ScatterOptions& options) {
  GivenTensor output(out);
  return ScatterTo(context, IndexedBy::kTuples, data, indices, updates, 0,
                   options, output);
}

absl::Status ScatterNDInPlace(const Context& context,
                              const MutableTensorView& data,
                              const TensorView& indices,
                              const TensorView& updates,
                              const ScatterOptions& options) {
  return ScatterNDInto(context, data, indices, updates, data, options);
}

}  // namespace pluck
