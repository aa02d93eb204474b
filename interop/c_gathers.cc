// The C interface's gathers.

#include "pluck/interop/c_boundary.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/gather_elements.h"
#include "pluck/kernels/gather_nd.h"

namespace {

using namespace pluck;            // NOLINT(google-build-using-namespace)
using namespace pluck::internal;  // NOLINT(google-build-using-namespace)

absl::StatusOr<GatherOptions> Convert(const pluck_gather_options* given) {
  PLUCK_ASSIGN_OR_RETURN(const auto c, ReadOptions(given));
  PLUCK_ASSIGN_OR_RETURN(const IndexMode mode, IndexModeOf(c.mode));
  GatherOptions options = {c.batch_dims, mode, std::nullopt, PaddingIndexOf(c)};
  if (c.fill != nullptr) {
    PLUCK_ASSIGN_OR_RETURN(options.fill, In("fill", c.fill));
  }
  return options;
}

template <typename Infer, typename... Options>
absl::Status InferFromIndices(Infer infer, const DLTensor* data,
                              const DLTensor* indices, int64_t attribute,
                              pluck_shape* out, const Options&... options) {
  PLUCK_ASSIGN_OR_RETURN(const TensorShape a, ShapeOf("data", data));
  PLUCK_ASSIGN_OR_RETURN(const TensorShape b, ShapeOf("indices", indices));
  return Give(infer(a, b, attribute, options...), out);
}

template <typename Into, typename... Options>
absl::Status RunOnIndices(Into into, const pluck_context* context,
                          const DLTensor* data, const DLTensor* indices,
                          int64_t attribute, const DLTensor* out,
                          const Options&... options) {
  PLUCK_RETURN_IF_ERROR(NotNull("context", context));
  PLUCK_ASSIGN_OR_RETURN(const TensorView a, In("data", data));
  PLUCK_ASSIGN_OR_RETURN(const TensorView b, In("indices", indices));
  PLUCK_ASSIGN_OR_RETURN(const MutableTensorView to, Out(out));
  return into(context->context, a, b, attribute, to, options...);
}

}  // namespace

pluck_status pluck_infer_gather_shape(const DLTensor* data,
                                      const DLTensor* indices, int64_t axis,
                                      pluck_shape* out,
                                      const pluck_gather_options* options) {
  return Guard([&] {
    PLUCK_ASSIGN_OR_RETURN(const GatherOptions converted, Convert(options));
    return InferFromIndices(InferGatherShape, data, indices, axis, out,
                            converted);
  });
}

pluck_status pluck_gather(const pluck_context* context, const DLTensor* data,
                          const DLTensor* indices, int64_t axis,
                          const DLTensor* out,
                          const pluck_gather_options* options) {
  return Guard([&] {
    PLUCK_ASSIGN_OR_RETURN(GatherOptions converted, Convert(options));
    // RunOnIndices reports an output that is null or has no known type.
    if (out != nullptr)
      converted.result_type = TypeFromDLPack(out->dtype).value_or(nullptr);
    return RunOnIndices(GatherInto, context, data, indices, axis, out,
                        converted);
  });
}

pluck_status pluck_infer_gather_elements_shape(const DLTensor* data,
                                               const DLTensor* indices,
                                               int64_t axis, pluck_shape* out) {
  return Guard([&] {
    return InferFromIndices(InferGatherElementsShape, data, indices, axis, out);
  });
}

pluck_status pluck_gather_elements(const pluck_context* context,
                                   const DLTensor* data,
                                   const DLTensor* indices, int64_t axis,
                                   const DLTensor* out) {
  return Guard([&] {
    return RunOnIndices(GatherElementsInto, context, data, indices, axis, out);
  });
}

pluck_status pluck_infer_gather_nd_shape(const DLTensor* data,
                                         const DLTensor* indices,
                                         int64_t batch_dims, pluck_shape* out) {
  return Guard([&] {
    return InferFromIndices(InferGatherNDShape, data, indices, batch_dims, out);
  });
}

pluck_status pluck_gather_nd(const pluck_context* context, const DLTensor* data,
                             const DLTensor* indices, int64_t batch_dims,
                             const DLTensor* out) {
  return Guard([&] {
    return RunOnIndices(GatherNDInto, context, data, indices, batch_dims, out);
  });
}
