#include "pluck/kernels/gather.h"

#include "absl/base/attributes.h"
#include "pluck/kernels/plan/indexed.h"
#include "pluck/kernels/plan/tiny_gather.h"
#include "pluck/shape/output_shape.h"

namespace pluck {
namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

constexpr absl::string_view kName = "Gather";

absl::StatusOr<TensorShape> Check(const TensorView& data,
                                  const TensorView& indices, int64_t axis,
                                  const GatherOptions& options) {
  PLUCK_RETURN_IF_ERROR(CheckInputs(data, indices));
  if (options.mode < IndexMode::kError || options.mode > IndexMode::kFill) {
    return Invalid("mode ", static_cast<int>(options.mode), " is not known");
  }
  if (const auto& fill = options.fill) {
    PLUCK_RETURN_IF_ERROR(CheckInput("fill", *fill));
    if (options.mode != IndexMode::kFill) {
      return Invalid("there is a fill value, but the mode is not fill");
    }
    if (fill->type() != data.type() || fill->size() != 1) {
      return Invalid("fill must be one ", DataType::ToString(data.type()),
                     ", not ", DataType::ToString(fill->type()), " ",
                     fill->shape());
    }
  }
  return GatherShape(data.shape(), indices.shape(), axis, options.batch_dims);
}

// Each batch has indices of its own, so the picks walk the slabs themselves,
// and read a batch's indices again for each of its slabs.
absl::Status RunBatches(const Context& context, Selection selection,
                        const TensorView& indices, const GatherOptions& options,
                        const MutableTensorView& out) {
  const TensorView& data = selection.data;
  const size_t dim = selection.slab_end;
  const auto batch_rank = static_cast<size_t>(options.batch_dims);
  const int64_t repeats = data.shape().SizeHelper(batch_rank, dim);
  const int64_t count = indices.shape().SizeFromDimension(batch_rank);

  Walk order(indices, 0, batch_rank);
  order.Push(repeats, 0);
  const Strides strides(indices);
  for (size_t i = batch_rank; i < indices.shape().NumDimensions(); ++i) {
    order.Push(indices.shape()[i], strides[i]);
  }
  Walk base(data, 0, dim);
  base.Push(count, 0);

  selection.slab_end = 0;
  selection.count = order.size();
  SetRegions(selection, dim, count);
  IndexPicks picks(context, data, dim, 1, indices, order, options.mode, &base);
  PLUCK_RETURN_IF_ERROR(SelectRows(context, selection, picks, out));
  return picks.Outcome([&](int64_t position) {
    return position / (repeats * count) * count + position % count;
  });
}

absl::Status Run(const Context& context, const TensorView& data,
                 const TensorView& indices, int64_t axis,
                 const GatherOptions& options, const MutableTensorView& out) {
  const size_t dim = *ResolveAxis(data.shape(), axis);
  if (data.size() == 0 || out.size() == 0) {
    PLUCK_RETURN_IF_ERROR(
        CheckEveryIndex(context, data, dim, 1, indices, options.mode));
    if (out.size() == 0) return absl::OkStatus();
  }
  Selection selection = {data, dim, dim + 1, indices.size()};
  if (options.fill) selection.fill = options.fill->data();
  if (options.batch_dims != 0) {
    return RunBatches(context, selection, indices, options, out);
  }
  const Walk order(indices);
  IndexPicks picks(context, data, dim, 1, indices, order, options.mode);
  PLUCK_RETURN_IF_ERROR(SelectRows(context, selection, picks, out));
  return picks.Outcome();
}

bool TryTiny(const Context& context, const TensorView& data,
             const TensorView& indices, int64_t axis,
             const GatherOptions& options, const MutableTensorView& out) {
  return options.batch_dims == 0 && options.mode == IndexMode::kError &&
         !options.fill && TryTinyGather(context, data, indices, axis, out);
}

// Out of line, so that a tiny call does not set up its stack frame.
ABSL_ATTRIBUTE_NOINLINE absl::Status PlanInto(
    const Context& context, const TensorView& data, const TensorView& indices,
    int64_t axis, const MutableTensorView& out, const GatherOptions& options) {
  const TensorView* const fill = options.fill ? &*options.fill : nullptr;
  return WithErrorPrefix(
      kName, CheckAndRun(out, data.type(), Check(data, indices, axis, options),
                         {&data, &indices, fill}, [&](const auto& to) {
                           return Run(context, data, indices, axis, options,
                                      to);
                         }));
}

}  // namespace

absl::StatusOr<TensorShape> InferGatherShape(const TensorShape& data,
                                             const TensorShape& indices,
                                             int64_t axis,
                                             const GatherOptions& options) {
  return WithErrorPrefix(kName,
                         GatherShape(data, indices, axis, options.batch_dims));
}

absl::StatusOr<Tensor> Gather(const Context& context, const TensorView& data,
                              const TensorView& indices, int64_t axis,
                              const GatherOptions& options) {
  return WithErrorPrefix(
      kName, AllocateAndRun(
                 context, data.type(), Check(data, indices, axis, options),
                 [&](const auto& out) {
                   return TryTiny(context, data, indices, axis, options, out)
                              ? absl::OkStatus()
                              : Run(context, data, indices, axis, options, out);
                 }));
}

absl::Status GatherInto(const Context& context, const TensorView& data,
                        const TensorView& indices, int64_t axis,
                        const MutableTensorView& out,
                        const GatherOptions& options) {
  if (TryTiny(context, data, indices, axis, options, out))
    return absl::OkStatus();
  return PlanInto(context, data, indices, axis, out, options);
}

}  // namespace pluck
