#include "pluck/kernels/count_along.h"

#include <cstring>

#include "absl/container/inlined_vector.h"
#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/layout/checks.h"
#include "pluck/kernels/internal/layout/strided_reader.h"
#include "pluck/kernels/internal/masks/axis_counts.h"
#include "pluck/kernels/internal/masks/find_hits.h"
#include "pluck/kernels/internal/masks/tiny_mask.h"
#include "pluck/kernels/internal/operators.h"
#include "pluck/shape/output_shape.h"

namespace pluck {

namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

using Dims = absl::InlinedVector<int64_t, 8>;

constexpr char kName[] = "CountNonZeroAlong";

// Where the counts go. Bit i of `axes` is set if dimension i is summed.
struct Counts {
  uint64_t axes;
  TensorShape shape;
  void* data;

  bool Sums(size_t dim) const { return (axes >> dim & 1) != 0; }
};

absl::StatusOr<Counts> Provide(Call& call, const TensorShape& x,
                               absl::Span<const int64_t> axes,
                               const CountOptions& options, Output& output) {
  PLUCK_ASSIGN_OR_RETURN(const uint64_t set, ResolveAxes(x, axes));
  const TensorShape shape = ReducedShape(x, set, options.keep_dims);
  PLUCK_ASSIGN_OR_RETURN(
      void* const data,
      call.Provide(output, DataType::GetType<int64_t>(), shape));
  output.ExpectWork(x.Size() / 64);
  return Counts{set, shape, data};
}

// `x` is the shape of what the bitmap was made from.
void Count(Call& call, const TensorShape& x, const Bitmap& bitmap,
           int64_t factor, const Counts& counts) {
  if (counts.shape.Size() == 0) return;
  if (bitmap.hits() == 0) {
    std::memset(counts.data, 0, counts.shape.Size() * sizeof(int64_t));
    return;
  }
  const CountLayout layout(x, counts.axes);
  const CountPlan plan = PlanCount(layout, call.resources);
  call.Note(plan);
  RunCountAlong(call.context, plan, layout, bitmap, factor, counts.data);
}

absl::Status ScanAndCount(Call& call, const Mask& x, int64_t factor,
                          const Counts& counts) {
  MaskHits hits;
  PLUCK_RETURN_IF_ERROR(hits.Find(call, "x", x));
  Count(call, hits.shape(), hits.bitmap(), factor, counts);
  return absl::OkStatus();
}

// Only the first position of a broadcast dimension is scanned. A summed
// broadcast dimension multiplies the counts, and a kept one repeats them.
[[gnu::noinline]] absl::Status CountStrided(Call& call, const TensorView& x,
                                            const Counts& counts) {
  Dims dims(x.shape().GetDims().begin(), x.shape().GetDims().end());
  int64_t factor = 1;
  int64_t distinct_counts = 1;
  for (size_t i = 0; i < dims.size(); ++i) {
    if (x.byte_strides()[i] == 0) dims[i] = 1;
    if (counts.Sums(i)) {
      factor *= x.shape()[i] / dims[i];
    } else {
      distinct_counts *= dims[i];
    }
  }
  const TensorView distinct(x.type(), x.data(), TensorShape(dims),
                            x.byte_strides());
  if (distinct_counts == counts.shape.Size())
    return ScanAndCount(call, distinct, factor, counts);

  PLUCK_ASSIGN_OR_RETURN(
      Tensor once, AllocateTensor(call.context, DataType::GetType<int64_t>(),
                                  {distinct_counts}));
  PLUCK_RETURN_IF_ERROR(ScanAndCount(call, distinct, factor,
                                     {counts.axes, once.shape(), once.data()}));
  constexpr int64_t kWidth = sizeof(int64_t);
  StridedLayout repeated;
  int64_t stride = distinct_counts * kWidth;
  for (size_t i = 0; i < dims.size(); ++i) {
    if (counts.Sums(i)) continue;
    stride /= dims[i];
    repeated.Push(x.shape()[i], dims[i] == 1 ? 0 : stride);
  }
  StridedReader(TargetOf(call.context),
                PlanRead(repeated, kWidth, call.resources.tuning), repeated,
                kWidth)
      .Read(static_cast<const uint8_t*>(once.data()), 0, repeated.size(),
            static_cast<uint8_t*>(counts.data));
  return absl::OkStatus();
}

absl::Status Run(Call& call, const Mask& x, absl::Span<const int64_t> axes,
                 const CountOptions& options, Output& output) {
  PLUCK_ASSIGN_OR_RETURN(const TensorShape* const shape, CheckMask("x", x));
  PLUCK_ASSIGN_OR_RETURN(const Counts counts,
                         Provide(call, *shape, axes, options, output));
  const bool is_strided =
      x.view != nullptr && !x.view->is_contiguous() && x.view->size() != 0;
  return is_strided ? CountStrided(call, *x.view, counts)
                    : ScanAndCount(call, x, 1, counts);
}

// Counts along the last axis alone. Returns whether it has made the whole call.
// See masks/tiny_mask.h.
PLUCK_TINY_PATH bool TryTinyCount(const Context& context, const Mask& x,
                                  absl::Span<const int64_t> axes,
                                  const CountOptions& options, Output& output) {
  static constexpr int64_t kOne = 1;
  if (x.view == nullptr || axes.size() != 1) return false;
  const auto dims = x.view->shape().GetDims();
  const auto last = static_cast<int64_t>(dims.size()) - 1;
  TinyMask tiny;
  if (last < 0 || (axes[0] != last && axes[0] != -1) ||
      !tiny.Scan(context, x, TinyMask::kMostCounted)) {
    return false;
  }
  const ShapeParts shape = {dims.first(last),
                            {&kOne, options.keep_dims ? 1U : 0U}};
  void* out = nullptr;
  if (!output.ProvideEarly(DataType::GetType<int64_t>(), shape, {x.view}, out,
                           OutputForms::kContiguous))
    return false;
  if (reinterpret_cast<uintptr_t>(out) % sizeof(int64_t) != 0) return false;
  int64_t rows = 1;
  for (const int64_t dim : shape.before) rows *= dim;
  CountRows(TargetOf(context), tiny.words(), rows, dims[last],
            static_cast<int64_t*>(out));
  return FinishWithoutCall(context, kName, *x.view, nullptr, 0,
                           TinyPlan{tiny.hits()});
}

}  // namespace

absl::Status internal::CountAlongTo(const Context& context, const Mask& x,
                                    absl::Span<const int64_t> axes,
                                    const CountOptions& options,
                                    Output& output) {
  if (TryTinyCount(context, x, axes, options, output)) return absl::OkStatus();
  Call call(context, kName, {x.view});
  return call.Finish(Run(call, x, axes, options, output));
}

absl::StatusOr<TensorShape> InferCountNonZeroAlongShape(
    const TensorShape& x, absl::Span<const int64_t> axes,
    const CountOptions& options) {
  PLUCK_ASSIGN_OR_RETURN(const uint64_t set,
                         WithErrorPrefix(kName, ResolveAxes(x, axes)));
  return ReducedShape(x, set, options.keep_dims);
}

absl::StatusOr<Tensor> CountNonZeroAlong(const Context& context,
                                         const TensorView& x,
                                         absl::Span<const int64_t> axes,
                                         const CountOptions& options) {
  NewTensor output(context);
  return output.Take(CountAlongTo(context, x, axes, options, output));
}

absl::Status CountNonZeroAlongInto(const Context& context, const TensorView& x,
                                   absl::Span<const int64_t> axes,
                                   const MutableTensorView& out,
                                   const CountOptions& options) {
  GivenTensor output(out);
  return CountAlongTo(context, x, axes, options, output);
}

absl::StatusOr<Tensor> CountNonZeroAlong(const Context& context,
                                         const NonZeroScan& x,
                                         absl::Span<const int64_t> axes,
                                         const CountOptions& options) {
  NewTensor output(context);
  return output.Take(CountAlongTo(context, MaskOf(x), axes, options, output));
}

absl::Status CountNonZeroAlongInto(const Context& context, const NonZeroScan& x,
                                   absl::Span<const int64_t> axes,
                                   const MutableTensorView& out,
                                   const CountOptions& options) {
  GivenTensor output(out);
  return CountAlongTo(context, MaskOf(x), axes, options, output);
}

}  // namespace pluck
