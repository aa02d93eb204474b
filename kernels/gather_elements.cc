#include "pluck/kernels/gather_elements.h"

#include "pluck/kernels/plan/indexed.h"
#include "pluck/shape/output_shape.h"

namespace pluck {
namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

constexpr absl::string_view kName = "GatherElements";

absl::StatusOr<TensorShape> Check(const TensorView& data,
                                  const TensorView& indices, int64_t axis) {
  PLUCK_RETURN_IF_ERROR(CheckInputs(data, indices));
  return GatherElementsShape(data.shape(), indices.shape(), axis);
}

absl::Status Run(const Context& context, const TensorView& data,
                 const TensorView& indices, int64_t axis,
                 const MutableTensorView& out) {
  const size_t dim = *ResolveAxis(data.shape(), axis);
  if (data.size() == 0 || out.size() == 0) {
    return CheckEveryIndex(context, data, dim, 1, indices);
  }
  // Where an index is broadcast along whole trailing dimensions, it picks a
  // row.
  const Strides index_strides(indices);
  const TensorShape& shape = indices.shape();
  size_t row_begin = shape.NumDimensions();
  while (row_begin > dim + 1 && index_strides[row_begin - 1] == 0 &&
         shape[row_begin - 1] == data.shape()[row_begin - 1]) {
    --row_begin;
  }
  const Walk order(indices, 0, row_begin);
  const Strides strides(data);
  Walk base;
  for (size_t i = 0; i < row_begin; ++i) {
    base.Push(shape[i], i == dim ? 0 : strides[i]);
  }
  Selection selection = {data, 0, row_begin, order.size()};
  SetRegions(selection, dim, shape.SizeHelper(dim, row_begin));
  IndexPicks picks(context, data, dim, 1, indices, order, IndexMode::kError,
                   &base);
  PLUCK_RETURN_IF_ERROR(SelectRows(context, selection, picks, out));
  return picks.Outcome([&](int64_t position) {
    return position * shape.SizeFromDimension(row_begin);
  });
}

}  // namespace

absl::StatusOr<TensorShape> InferGatherElementsShape(const TensorShape& data,
                                                     const TensorShape& indices,
                                                     int64_t axis) {
  return WithErrorPrefix(kName, GatherElementsShape(data, indices, axis));
}

absl::StatusOr<Tensor> GatherElements(const Context& context,
                                      const TensorView& data,
                                      const TensorView& indices, int64_t axis) {
  const auto run = [&](const auto& out) {
    return Run(context, data, indices, axis, out);
  };
  return WithErrorPrefix(
      kName,
      AllocateAndRun(context, data.type(), Check(data, indices, axis), run));
}

absl::Status GatherElementsInto(const Context& context, const TensorView& data,
                                const TensorView& indices, int64_t axis,
                                const MutableTensorView& out) {
  const auto run = [&](const auto& to) {
    return Run(context, data, indices, axis, to);
  };
  return WithErrorPrefix(
      kName, CheckAndRun(out, data.type(), Check(data, indices, axis),
                         {&data, &indices}, run));
}

}  // namespace pluck
