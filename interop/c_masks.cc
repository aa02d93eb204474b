// The C interface's scans, and the operators that take them.

#include <cstring>
#include <optional>
#include <utility>

#include "pluck/interop/c_boundary.h"
#include "pluck/kernels/boolean_mask.h"
#include "pluck/kernels/compress.h"
#include "pluck/kernels/count_along.h"
#include "pluck/kernels/scans.h"
#include "pluck/kernels/where.h"

namespace {

using namespace pluck;            // NOLINT(google-build-using-namespace)
using namespace pluck::internal;  // NOLINT(google-build-using-namespace)

absl::StatusOr<NonZeroOptions> Convert(const pluck_nonzero_options* given) {
  PLUCK_ASSIGN_OR_RETURN(const auto c, ReadOptions(given));
  if (c.layout < PLUCK_RANK_BY_COUNT || c.layout > PLUCK_FLAT)
    return Invalid("layout ", c.layout, " is not known");
  NonZeroOptions options = {static_cast<Layout>(c.layout)};
  if (c.has_capacity != 0) options.capacity = c.capacity;
  static_assert(PLUCK_LOWEST_COORDINATE == kLowestCoordinate);
  options.fill = c.fill;
  return options;
}

absl::StatusOr<CountOptions> Convert(const pluck_count_options* given) {
  PLUCK_ASSIGN_OR_RETURN(const auto c, ReadOptions(given));
  return CountOptions{c.keep_dims != 0};
}

absl::StatusOr<Comparison> Convert(int32_t op, const DLTensor* value) {
  if (op == PLUCK_IS_NAN) return Comparison::IsNaN();
  PLUCK_ASSIGN_OR_RETURN(const TensorView view, In("value", value));
  const bool is_range = op == PLUCK_BETWEEN;
  const auto as = [&](auto first) {
    std::memcpy(&first, view.data(), sizeof(first));
    if (!is_range) return Comparison(static_cast<CompareOp>(op), first);
    auto second = first;
    std::memcpy(&second, static_cast<const char*>(view.data()) + sizeof(first),
                sizeof(second));
    return Comparison::Between(first, second);
  };
  switch (view.size() == (is_range ? 2 : 1) && view.is_contiguous()
              ? view.type()->element_type()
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
      return Invalid("value must be ", is_range ? "two contiguous" : "one",
                     " int64, uint64, float or double, not ",
                     DataType::ToString(view.type()), " ", view.shape());
  }
}

absl::StatusOr<absl::Span<const int64_t>> Axes(const int64_t* axes,
                                               size_t count) {
  if (count != 0) PLUCK_RETURN_IF_ERROR(NotNull("axes", axes));
  return absl::MakeConstSpan(axes, count);
}

void Store(int64_t value, int64_t* out) { *out = value; }
void Store(NonZeroScan value, pluck_scan** out) {
  *out = new pluck_scan{std::move(value)};
}

// Stores what `make` returns. If that fails, the result is zero or null.
template <typename Result, typename Make>
pluck_status Produce(const pluck_context* context, Result* result,
                     const Make& make) {
  return Guard([&]() -> absl::Status {
    PLUCK_RETURN_IF_ERROR(NotNull("the result", result));
    *result = {};
    PLUCK_RETURN_IF_ERROR(NotNull("context", context));
    PLUCK_ASSIGN_OR_RETURN(auto value, make(context->context));
    Store(std::move(value), result);
    return absl::OkStatus();
  });
}

template <typename Value, typename Result>
pluck_status RunTest(absl::StatusOr<Value> (*function)(const Context&,
                                                       const TensorView&),
                     const pluck_context* context, const DLTensor* x,
                     Result* result) {
  return Produce(context, result,
                 [&](const Context& c) -> absl::StatusOr<Value> {
                   PLUCK_ASSIGN_OR_RETURN(const TensorView view, In("x", x));
                   return function(c, view);
                 });
}

template <typename Value, typename Result>
pluck_status RunComparison(absl::StatusOr<Value> (*function)(const Context&,
                                                             const TensorView&,
                                                             const Comparison&),
                           const pluck_context* context, const DLTensor* x,
                           int32_t op, const DLTensor* value, Result* result) {
  return Produce(
      context, result, [&](const Context& c) -> absl::StatusOr<Value> {
        PLUCK_ASSIGN_OR_RETURN(const Comparison comparison, Convert(op, value));
        PLUCK_ASSIGN_OR_RETURN(const TensorView view, In("x", x));
        return function(c, view, comparison);
      });
}

template <typename Function>
pluck_status Combine(Function function, const pluck_context* context,
                     const pluck_scan* a, const pluck_scan* b,
                     pluck_scan** result) {
  return Produce(context, result,
                 [&](const Context& c) -> absl::StatusOr<NonZeroScan> {
                   PLUCK_RETURN_IF_ERROR(NotNull("a", a));
                   PLUCK_RETURN_IF_ERROR(NotNull("b", b));
                   return function(c, a->scan, b->scan);
                 });
}

}  // namespace

pluck_status pluck_count_nonzero(const pluck_context* context,
                                 const DLTensor* x, int64_t* count) {
  return RunTest(CountNonZero, context, x, count);
}

pluck_status pluck_count_where(const pluck_context* context, const DLTensor* x,
                               int32_t op, const DLTensor* value,
                               int64_t* count) {
  return RunComparison(CountWhere, context, x, op, value, count);
}

pluck_status pluck_scan_nonzero(const pluck_context* context, const DLTensor* x,
                                pluck_scan** scan) {
  return RunTest(ScanNonZero, context, x, scan);
}

pluck_status pluck_scan_where(const pluck_context* context, const DLTensor* x,
                              int32_t op, const DLTensor* value,
                              pluck_scan** scan) {
  return RunComparison(ScanWhere, context, x, op, value, scan);
}

pluck_status pluck_scan_bits(const pluck_context* context, const void* bytes,
                             size_t size, int64_t length, int64_t offset,
                             pluck_scan** scan) {
  return Produce(context, scan, [&](const Context& c) {
    return ScanBits(c, {static_cast<const uint8_t*>(bytes), size}, length,
                    offset);
  });
}

pluck_status pluck_scan_and(const pluck_context* context, const pluck_scan* a,
                            const pluck_scan* b, pluck_scan** scan) {
  return Combine(ScanAnd, context, a, b, scan);
}

pluck_status pluck_scan_or(const pluck_context* context, const pluck_scan* a,
                           const pluck_scan* b, pluck_scan** scan) {
  return Combine(ScanOr, context, a, b, scan);
}

pluck_status pluck_scan_not(const pluck_context* context, const pluck_scan* a,
                            pluck_scan** scan) {
  const auto invert = [](const Context& c, const NonZeroScan& x,
                         const NonZeroScan& /*again*/) {
    return ScanNot(c, x);
  };
  return Combine(invert, context, a, a, scan);
}

pluck_status pluck_scan_shape(const pluck_scan* scan, pluck_shape* out) {
  return Guard([&] {
    PLUCK_RETURN_IF_ERROR(NotNull("scan", scan));
    return Give(scan->scan.shape(), out);
  });
}

int64_t pluck_scan_count(const pluck_scan* scan) {
  return scan == nullptr ? 0 : scan->scan.count();
}

void pluck_scan_destroy(pluck_scan* scan) { delete scan; }

pluck_status pluck_infer_nonzero_shape(const DLTensor* x, pluck_shape* out,
                                       const pluck_nonzero_options* options) {
  return Guard([&] {
    PLUCK_ASSIGN_OR_RETURN(const NonZeroOptions converted, Convert(options));
    PLUCK_ASSIGN_OR_RETURN(const TensorShape shape, ShapeOf("x", x));
    return Give(InferNonZeroShape(shape, converted), out);
  });
}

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

pluck_status pluck_infer_compress_shape(const DLTensor* data,
                                        const DLTensor* condition,
                                        const int64_t* axis, pluck_shape* out) {
  return Guard([&] {
    PLUCK_ASSIGN_OR_RETURN(const TensorShape a, ShapeOf("data", data));
    PLUCK_ASSIGN_OR_RETURN(const TensorShape b,
                           ShapeOf("condition", condition));
    return Give(InferCompressShape(a, b, AxisOrNone(axis)), out);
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
                        AxisOrNone(axis), to);
  });
}

pluck_status pluck_infer_boolean_mask_shape(const DLTensor* data,
                                            const DLTensor* mask,
                                            pluck_shape* out) {
  return Guard([&] {
    PLUCK_ASSIGN_OR_RETURN(const TensorShape a, ShapeOf("data", data));
    PLUCK_ASSIGN_OR_RETURN(const TensorShape b, ShapeOf("mask", mask));
    return Give(InferBooleanMaskShape(a, b), out);
  });
}

pluck_status pluck_boolean_mask(const pluck_context* context,
                                const DLTensor* data, const pluck_scan* mask,
                                const DLTensor* out) {
  return Guard([&] {
    PLUCK_RETURN_IF_ERROR(NotNull("context", context));
    PLUCK_RETURN_IF_ERROR(NotNull("mask", mask));
    PLUCK_ASSIGN_OR_RETURN(const TensorView view, In("data", data));
    PLUCK_ASSIGN_OR_RETURN(const MutableTensorView to, Out(out));
    return BooleanMaskInto(context->context, view, mask->scan, to);
  });
}

pluck_status pluck_infer_count_nonzero_along_shape(
    const DLTensor* x, const int64_t* axes, size_t axis_count, pluck_shape* out,
    const pluck_count_options* options) {
  return Guard([&] {
    PLUCK_ASSIGN_OR_RETURN(const CountOptions converted, Convert(options));
    PLUCK_ASSIGN_OR_RETURN(const auto list, Axes(axes, axis_count));
    PLUCK_ASSIGN_OR_RETURN(const TensorShape shape, ShapeOf("x", x));
    return Give(InferCountNonZeroAlongShape(shape, list, converted), out);
  });
}

pluck_status pluck_count_nonzero_along(const pluck_context* context,
                                       const DLTensor* x, const int64_t* axes,
                                       size_t axis_count, const DLTensor* out,
                                       const pluck_count_options* options) {
  return Guard([&] {
    PLUCK_RETURN_IF_ERROR(NotNull("context", context));
    PLUCK_ASSIGN_OR_RETURN(const CountOptions converted, Convert(options));
    PLUCK_ASSIGN_OR_RETURN(const auto list, Axes(axes, axis_count));
    PLUCK_ASSIGN_OR_RETURN(const TensorView view, In("x", x));
    PLUCK_ASSIGN_OR_RETURN(const MutableTensorView to, Out(out));
    return CountNonZeroAlongInto(context->context, view, list, to, converted);
  });
}

pluck_status pluck_scan_count_along(const pluck_context* context,
                                    const pluck_scan* scan, const int64_t* axes,
                                    size_t axis_count, const DLTensor* out,
                                    const pluck_count_options* options) {
  return Guard([&] {
    PLUCK_RETURN_IF_ERROR(NotNull("context", context));
    PLUCK_RETURN_IF_ERROR(NotNull("scan", scan));
    PLUCK_ASSIGN_OR_RETURN(const CountOptions converted, Convert(options));
    PLUCK_ASSIGN_OR_RETURN(const auto list, Axes(axes, axis_count));
    PLUCK_ASSIGN_OR_RETURN(const MutableTensorView to, Out(out));
    return CountNonZeroAlongInto(context->context, scan->scan, list, to,
                                 converted);
  });
}
