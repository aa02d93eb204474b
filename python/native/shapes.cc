#include <optional>

#include "pluck/kernels/boolean_mask.h"
#include "pluck/kernels/compress.h"
#include "pluck/kernels/count_along.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/gather_dequantize.h"
#include "pluck/kernels/gather_elements.h"
#include "pluck/kernels/gather_nd.h"
#include "pluck/kernels/gather_reduce.h"
#include "pluck/kernels/masked_scatter.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/kernels/scatter.h"
#include "pluck/kernels/scatter_elements.h"
#include "pluck/kernels/scatter_nd.h"
#include "pluck/python/native/arrays.h"
#include "pluck/python/native/function.h"
#include "pluck/python/native/operators.h"

namespace pluck::python {
namespace {

TensorShape Shape(const Arguments& a, size_t i) { return a.Integers(i); }

std::optional<TensorShape> ShapeOrNone(const Arguments& a, size_t i) {
  return a[i].is_none() ? std::nullopt : std::optional(Shape(a, i));
}

nb::object Give(const absl::StatusOr<TensorShape>& shape) {
  return TupleOf(Checked(shape));
}

// The arguments of these are in the order of the signatures below.

nb::object OfGather(const Arguments& a) {
  const std::optional<int64_t> axis = a.IntegerOrNone(2);
  const TensorShape data = axis ? Shape(a, 0) : TensorShape{Shape(a, 0).Size()};
  return Give(
      InferGatherShape(data, Shape(a, 1), axis.value_or(0), {a.Integer(3)}));
}

nb::object OfGatherAsList(const Arguments& a) {
  return Own(PySequence_List(
      Give(InferGatherShape(Shape(a, 0), Shape(a, 1), a.Integer(2))).ptr()));
}

// The third argument is the axis, or for GatherND batch_dims.
template <auto kInfer>
nb::object OfGatherWith(const Arguments& a) {
  return Give(kInfer(Shape(a, 0), Shape(a, 1), a.Integer(2)));
}

nb::object OfGatherReduce(const Arguments& a) {
  return Give(InferGatherReduceShape(Shape(a, 0), ShapeOrNone(a, 1),
                                     ShapeOrNone(a, 2)));
}

nb::object OfGatherDequantize(const Arguments& a) {
  return Give(InferGatherDequantizeShape(Shape(a, 0), Shape(a, 1)));
}

template <auto kInfer>
nb::object OfScatterOnAxis(const Arguments& a) {
  return Give(kInfer(Shape(a, 0), Shape(a, 1), Shape(a, 2), a.Integer(3)));
}

template <auto kInfer>
nb::object OfScatter(const Arguments& a) {
  return Give(kInfer(Shape(a, 0), Shape(a, 1), Shape(a, 2)));
}

nb::object OfCompress(const Arguments& a) {
  return Give(InferCompressShape(Shape(a, 0), Shape(a, 1), a.IntegerOrNone(2)));
}

nb::object OfBooleanMask(const Arguments& a) {
  return Give(InferBooleanMaskShape(Shape(a, 0), Shape(a, 1)));
}

nb::object OfNonZero(const Arguments& a) {
  NonZeroOptions options = {LayoutNamed(a.String(2))};
  options.capacity = a.IntegerOrNone(1);
  return Give(InferNonZeroShape(Shape(a, 0), options));
}

nb::object OfCountNonZero(const Arguments& a) {
  const TensorShape x = Shape(a, 0);
  return Give(InferCountNonZeroAlongShape(x, a.Axes(1, x.NumDimensions()),
                                          {a.Flag(2)}));
}

}  // namespace

void BindShapes(nb::module_& m) {
  constexpr char kDoc[] =
      "The shape of that operator's result, from its inputs' shapes. -1 is an "
      "unknown dimension.";
  const Parameter data = {"data"}, indices = {"indices"}, updates = {"updates"};
  const Parameter axis = {"axis", nb::int_(0)}, no_axis = {"axis", nb::none()};
  const Parameter batch_dims = {"batch_dims", nb::int_(0)};
  Define<OfGather>(m, "infer_gather_shape", 3,
                   {data, indices, axis, batch_dims}, kDoc);
  Define<OfGatherWith<InferGatherElementsShape>>(
      m, "infer_gather_elements_shape", 3, {data, indices, axis}, kDoc);
  Define<OfGatherWith<InferGatherNDShape>>(m, "infer_gather_nd_shape", 3,
                                           {data, indices, batch_dims}, kDoc);
  Define<OfGatherReduce>(m, "infer_gather_reduce_shape", 3,
                         {data, indices, {"offsets", nb::none()}}, kDoc);
  Define<OfGatherDequantize>(m, "infer_gather_dequantize_shape", 2,
                             {{"table"}, indices}, kDoc);
  Define<OfScatterOnAxis<InferScatterShape>>(
      m, "infer_scatter_shape", 4, {data, indices, updates, axis}, kDoc);
  Define<OfScatterOnAxis<InferScatterElementsShape>>(
      m, "infer_scatter_elements_shape", 4, {data, indices, updates, axis},
      kDoc);
  Define<OfScatter<InferScatterNDShape>>(m, "infer_scatter_nd_shape", 3,
                                         {data, indices, updates}, kDoc);
  Define<OfScatter<InferMaskedScatterShape>>(
      m, "infer_masked_scatter_shape", 3, {data, {"mask"}, {"values"}}, kDoc);
  Define<OfCompress>(m, "infer_compress_shape", 3,
                     {data, {"condition"}, no_axis}, kDoc);
  Define<OfBooleanMask>(m, "infer_boolean_mask_shape", 2, {data, {"mask"}},
                        kDoc);
  Define<OfNonZero>(
      m, "infer_nonzero_shape", 2,
      {{"x"}, {"capacity", nb::none()}, {"layout", nb::str("numpy")}}, kDoc);
  Define<OfCountNonZero>(m, "infer_count_nonzero_along_shape", 2,
                         {{"x"}, no_axis, {"keepdims", nb::bool_(false)}},
                         kDoc);
  Define<OfGatherAsList>(
      m, "InferShapeGather", 3, {{"data_shape"}, {"indices_shape"}, {"axis"}},
      "infer_gather_shape as a list, under mlprodict's name.");
}

}  // namespace pluck::python
