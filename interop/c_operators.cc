// The C interface's gathers and scans.

#include <cstring>
#include <optional>
#include <utility>

#include "pluck/interop/c_boundary.h"
#include "pluck/kernels/compress.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/gather_elements.h"
#include "pluck/kernels/gather_nd.h"
#include "pluck/kernels/where.h"

namespace {

using namespace pluck;            // NOLINT(google-build-using-namespace)
using namespace pluck::internal;  // NOLINT(google-build-using-namespace)

absl::StatusOr<GatherOptions> Convert(const pluck_gather_options* given) {
  PLUCK_ASSIGN_OR_RETURN(const auto c, ReadOptions(given));
  if (c.mode < PLUCK_MODE_ERROR || c.mode > PLUCK_MODE_FILL)
    return Invalid("mode ", c.mode, " is not known");
  GatherOptions options = {c.batch_dims, static_cast<IndexMode>(c.mode)};
  if (c.fill != nullptr) {
    PLUCK_ASSIGN_OR_RETURN(options.fill, In("fill", c.fill));
  }
  return options;
}

absl::StatusOr<NonZeroOptions> Convert(const pluck_nonzero_options* given) {
  PLUCK_ASSIGN_OR_RETURN(const auto c, ReadOptions(given));
  if (c.layout < PLUCK_RANK_BY_COUNT || c.layout > PLUCK_FLAT)
    return Invalid("layout ", c.layout, " is not known");
  NonZeroOptions options = {static_cast<Layout>(c.layout)};
  if (c.has_capacity != 0) options.capacity = c.capacity;
  options.fill = c.fill;
  return options;
}

absl::StatusOr<Comparison> Convert(int32_t op, const DLTensor* value) {
  PLUCK_ASSIGN_OR_RETURN(const TensorView view, In("value", value));
  const auto as = [&](auto number) {
    std::memcpy(&number, view.data(), sizeof(number));
    return Comparison(static_cast<CompareOp>(op), number);
  };
  switch (view.size() == 1 ? view.type()->element_type()
                           : ElementType::kBytes) {
    case ElementType::kInt64:
      return as(int64_t{});
    case ElementType::kUInt64:
      return as(uint64_t{});
    case ElementType::kFloat:
      return as(float{});
    case ElementType::kDouble:
      return as(double{});
    default:
      return Invalid("value must be one int64, uint64, float or double, not ",
                     DataType::ToString(view.type()), " ", view.shape());
  }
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

void Store(int64_t value, int64_t* out) { *out = value; }
void Store(NonZeroScan value, pluck_scan** out) {
  *out = new pluck_scan{std::move(value)};
}

template <typename Function, typename Result, typename... Arguments>
absl::Status RunTest(Function function, const pluck_context* context,
                     const DLTensor* x, Result* result,
                     const Arguments&... comparison) {
  PLUCK_RETURN_IF_ERROR(NotNull("the result", result));
  *result = {};
  PLUCK_RETURN_IF_ERROR(NotNull("context", context));
  PLUCK_ASSIGN_OR_RETURN(const TensorView view, In("x", x));
  PLUCK_ASSIGN_OR_RETURN(auto value,
                         function(context->context, view, comparison...));
  Store(std::move(value), result);
  return absl::OkStatus();
}

template <typename Function, typename Result>
absl::Status RunComparison(Function function, const pluck_context* context,
                           const DLTensor* x, int32_t op, const DLTensor* value,
                           Result* result) {
  if (result != nullptr) *result = {};
  PLUCK_ASSIGN_OR_RETURN(const Comparison comparison, Convert(op, value));
  return RunTest(function, context, x, result, comparison);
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
    PLUCK_ASSIGN_OR_RETURN(const GatherOptions converted, Convert(options));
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

pluck_status pluck_count_nonzero(const pluck_context* context,
                                 const DLTensor* x, int64_t* count) {
  return Guard([&] { return RunTest(CountNonZero, context, x, count); });
}

pluck_status pluck_count_where(const pluck_context* context, const DLTensor* x,
                               int32_t op, const DLTensor* value,
                               int64_t* count) {
  return Guard(
      [&] { return RunComparison(CountWhere, context, x, op, value, count); });
}

pluck_status pluck_scan_nonzero(const pluck_context* context, const DLTensor* x,
                                pluck_scan** scan) {
  return Guard([&] { return RunTest(ScanNonZero, context, x, scan); });
}

pluck_status pluck_scan_where(const pluck_context* context, const DLTensor* x,
                              int32_t op, const DLTensor* value,
                              pluck_scan** scan) {
  return Guard(
      [&] { return RunComparison(ScanWhere, context, x, op, value, scan); });
}

int64_t pluck_scan_count(const pluck_scan* scan) {
  return scan == nullptr ? 0 : scan->scan.count();
}

void pluck_scan_destroy(pluck_scan* scan) { delete scan; }

pluck_status pluck_scan_output_shape(const pluck_scan* scan, pluck_shape* out,
                                     const pluck_nonzero_options* options) {
  return Guard([&] {
    PLUCK_RETURN_IF_ERROR(NotNull("scan", scan));
    PLUCK_ASSIGN_OR_RETURN(const NonZeroOptions converted, Convert(options));
    return Give(scan->scan.OutputShape(converted), out);
  });
}

pluck_status pluck_scan_write(const pluck_scan* scan, const DLTensor* out,
                              const pluck_nonzero_options* options) {
  return Guard([&] {
    PLUCK_RETURN_IF_ERROR(NotNull("scan", scan));
    PLUCK_ASSIGN_OR_RETURN(NonZeroOptions converted, Convert(options));
    PLUCK_ASSIGN_OR_RETURN(const MutableTensorView to, Out(out));
    converted.coordinate_type = to.type()->element_type();
    return scan->scan.WriteTo(to, converted);
  });
}

pluck_status pluck_compress(const pluck_context* context, const DLTensor* data,
                            const pluck_scan* condition, const int64_t* axis,
                            const DLTensor* out) {
  return Guard([&] {
    PLUCK_RETURN_IF_ERROR(NotNull("context", context));
    PLUCK_RETURN_IF_ERROR(NotNull("condition", condition));
    PLUCK_ASSIGN_OR_RETURN(const TensorView view, In("data", data));
    PLUCK_ASSIGN_OR_RETURN(const MutableTensorView to, Out(out));
    return CompressInto(context->context, view, condition->scan,
                        axis == nullptr ? std::nullopt : std::optional(*axis),
                        to);
  });
}
