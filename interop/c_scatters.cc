// The C interface's scatters.

#include "pluck/interop/c_boundary.h"
#include "pluck/kernels/masked_scatter.h"
#include "pluck/kernels/scatter.h"
#include "pluck/kernels/scatter_elements.h"
#include "pluck/kernels/scatter_nd.h"

namespace {

using namespace pluck;            // NOLINT(google-build-using-namespace)
using namespace pluck::internal;  // NOLINT(google-build-using-namespace)

absl::StatusOr<ScatterOptions> Convert(const pluck_scatter_options* given) {
  PLUCK_ASSIGN_OR_RETURN(const auto c, ReadOptions(given));
  if (c.reduction < PLUCK_REDUCE_NONE || c.reduction > PLUCK_REDUCE_MEAN)
    return Invalid("reduction ", c.reduction, " is not known");
  PLUCK_ASSIGN_OR_RETURN(const ScatterMode mode, ScatterModeOf(c.mode));
  ScatterOptions options = {static_cast<Reduction>(c.reduction), mode,
                            PaddingIndexOf(c), c.exclude_self == 0};
  if (c.weights != nullptr) {
    PLUCK_ASSIGN_OR_RETURN(options.weights, In("weights", c.weights));
  }
  if (c.update_indices != nullptr) {
    PLUCK_ASSIGN_OR_RETURN(options.update_indices,
                           In("update_indices", c.update_indices));
  }
  return options;
}

template <typename Into, typename... Axis>
absl::Status RunScatter(Into into, const pluck_context* context,
                        const DLTensor* data, const DLTensor* indices,
                        const DLTensor* updates, const DLTensor* out,
                        const pluck_scatter_options* options, Axis... axis) {
  PLUCK_ASSIGN_OR_RETURN(const ScatterOptions converted, Convert(options));
  PLUCK_RETURN_IF_ERROR(NotNull("context", context));
  PLUCK_ASSIGN_OR_RETURN(const TensorView a, In("data", data));
  PLUCK_ASSIGN_OR_RETURN(const TensorView b, In("indices", indices));
  PLUCK_ASSIGN_OR_RETURN(const TensorView c, In("updates", updates));
  PLUCK_ASSIGN_OR_RETURN(const MutableTensorView to, Out(out));
  return into(context->context, a, b, c, axis..., to, converted);
}

// `names` are those of the second and the third tensor.
template <typename Infer, typename... Axis>
pluck_status InferScatter(Infer infer, const char* const (&names)[2],
                          const DLTensor* data, const DLTensor* picks,
                          const DLTensor* updates, pluck_shape* out,
                          Axis... axis) {
  return Guard([&] {
    PLUCK_ASSIGN_OR_RETURN(const TensorShape a, ShapeOf("data", data));
    PLUCK_ASSIGN_OR_RETURN(const TensorShape b, ShapeOf(names[0], picks));
    PLUCK_ASSIGN_OR_RETURN(const TensorShape c, ShapeOf(names[1], updates));
    return Give(infer(a, b, c, axis...), out);
  });
}

}  // namespace

pluck_status pluck_infer_scatter_shape(const DLTensor* data,
                                       const DLTensor* indices,
                                       const DLTensor* updates, int64_t axis,
                                       pluck_shape* out) {
  return InferScatter(InferScatterShape, {"indices", "updates"}, data, indices,
                      updates, out, axis);
}

pluck_status pluck_infer_scatter_elements_shape(const DLTensor* data,
                                                const DLTensor* indices,
                                                const DLTensor* updates,
                                                int64_t axis,
                                                pluck_shape* out) {
  return InferScatter(InferScatterElementsShape, {"indices", "updates"}, data,
                      indices, updates, out, axis);
}

pluck_status pluck_infer_scatter_nd_shape(const DLTensor* data,
                                          const DLTensor* indices,
                                          const DLTensor* updates,
                                          pluck_shape* out) {
  return InferScatter(InferScatterNDShape, {"indices", "updates"}, data,
                      indices, updates, out);
}

pluck_status pluck_infer_masked_scatter_shape(const DLTensor* data,
                                              const DLTensor* mask,
                                              const DLTensor* values,
                                              pluck_shape* out) {
  return InferScatter(InferMaskedScatterShape, {"mask", "values"}, data, mask,
                      values, out);
}

pluck_status pluck_scatter(const pluck_context* context, const DLTensor* data,
                           const DLTensor* indices, const DLTensor* updates,
                           int64_t axis, const DLTensor* out,
                           const pluck_scatter_options* options) {
  return Guard([&] {
    return RunScatter(ScatterInto, context, data, indices, updates, out,
                      options, axis);
  });
}

pluck_status pluck_scatter_elements(const pluck_context* context,
                                    const DLTensor* data,
                                    const DLTensor* indices,
                                    const DLTensor* updates, int64_t axis,
                                    const DLTensor* out,
                                    const pluck_scatter_options* options) {
  return Guard([&] {
    return RunScatter(ScatterElementsInto, context, data, indices, updates, out,
                      options, axis);
  });
}

pluck_status pluck_scatter_nd(const pluck_context* context,
                              const DLTensor* data, const DLTensor* indices,
                              const DLTensor* updates, const DLTensor* out,
                              const pluck_scatter_options* options) {
  return Guard([&] {
    return RunScatter(ScatterNDInto, context, data, indices, updates, out,
                      options);
  });
}

pluck_status pluck_masked_scatter(const pluck_context* context,
                                  const DLTensor* data, const pluck_scan* mask,
                                  const DLTensor* values, const DLTensor* out,
                                  const pluck_masked_scatter_options* options) {
  return Guard([&] {
    PLUCK_RETURN_IF_ERROR(ReadOptions(options).status());
    PLUCK_RETURN_IF_ERROR(NotNull("context", context));
    PLUCK_RETURN_IF_ERROR(NotNull("mask", mask));
    PLUCK_ASSIGN_OR_RETURN(const TensorView a, In("data", data));
    PLUCK_ASSIGN_OR_RETURN(const TensorView b, In("values", values));
    PLUCK_ASSIGN_OR_RETURN(const MutableTensorView to, Out(out));
    return MaskedScatterInto(context->context, a, mask->scan, b, to);
  });
}
