// The C interface's TopK, ArgMax and ArgMin.

#include "pluck/interop/c_boundary.h"
#include "pluck/kernels/arg_max.h"
#include "pluck/kernels/top_k.h"

namespace {

using namespace pluck;            // NOLINT(google-build-using-namespace)
using namespace pluck::internal;  // NOLINT(google-build-using-namespace)

absl::StatusOr<ArgMaxOptions> Convert(const pluck_argmax_options* given) {
  PLUCK_ASSIGN_OR_RETURN(const auto c, ReadOptions(given));
  return ArgMaxOptions{c.keep_dims != 0, c.select_last != 0};
}

pluck_status InferBest(decltype(InferArgMaxShape) infer, const DLTensor* x,
                       const int64_t* axis, pluck_shape* out,
                       const pluck_argmax_options* options) {
  return Guard([&] {
    PLUCK_ASSIGN_OR_RETURN(const ArgMaxOptions converted, Convert(options));
    PLUCK_ASSIGN_OR_RETURN(const TensorShape shape, ShapeOf("x", x));
    return Give(infer(shape, AxisOrNone(axis), converted), out);
  });
}

pluck_status RunBest(decltype(ArgMaxInto) into, const pluck_context* context,
                     const DLTensor* x, const int64_t* axis,
                     const DLTensor* out, const pluck_argmax_options* options) {
  return Guard([&] {
    PLUCK_RETURN_IF_ERROR(NotNull("context", context));
    PLUCK_ASSIGN_OR_RETURN(ArgMaxOptions converted, Convert(options));
    PLUCK_ASSIGN_OR_RETURN(const TensorView view, In("x", x));
    PLUCK_ASSIGN_OR_RETURN(const MutableTensorView to, Out(out));
    converted.index_type = to.type()->element_type();
    return into(context->context, view, AxisOrNone(axis), to, converted);
  });
}

}  // namespace

pluck_status pluck_infer_top_k_shape(const DLTensor* x, int64_t k, int64_t axis,
                                     pluck_shape* out) {
  return Guard([&] {
    PLUCK_ASSIGN_OR_RETURN(const TensorShape shape, ShapeOf("x", x));
    return Give(InferTopKShape(shape, k, axis), out);
  });
}

pluck_status pluck_top_k(const pluck_context* context, const DLTensor* x,
                         int64_t k, int64_t axis, const DLTensor* values,
                         const DLTensor* indices,
                         const pluck_top_k_options* options) {
  return Guard([&] {
    PLUCK_RETURN_IF_ERROR(NotNull("context", context));
    PLUCK_ASSIGN_OR_RETURN(const auto c, ReadOptions(options));
    PLUCK_ASSIGN_OR_RETURN(const TensorView view, In("x", x));
    PLUCK_ASSIGN_OR_RETURN(const MutableTensorView best, Out(values, "values"));
    PLUCK_ASSIGN_OR_RETURN(const MutableTensorView places,
                           Out(indices, "indices"));
    return TopKInto(context->context, view, k, axis, best, places,
                    {c.smallest == 0, c.unsorted == 0, c.by_magnitude != 0,
                     places.type()->element_type()});
  });
}

pluck_status pluck_infer_argmax_shape(const DLTensor* x, const int64_t* axis,
                                      pluck_shape* out,
                                      const pluck_argmax_options* options) {
  return InferBest(InferArgMaxShape, x, axis, out, options);
}

pluck_status pluck_argmax(const pluck_context* context, const DLTensor* x,
                          const int64_t* axis, const DLTensor* out,
                          const pluck_argmax_options* options) {
  return RunBest(ArgMaxInto, context, x, axis, out, options);
}

pluck_status pluck_infer_argmin_shape(const DLTensor* x, const int64_t* axis,
                                      pluck_shape* out,
                                      const pluck_argmax_options* options) {
  return InferBest(InferArgMinShape, x, axis, out, options);
}

pluck_status pluck_argmin(const pluck_context* context, const DLTensor* x,
                          const int64_t* axis, const DLTensor* out,
                          const pluck_argmax_options* options) {
  return RunBest(ArgMinInto, context, x, axis, out, options);
}
