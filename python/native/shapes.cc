#include <optional>

#include "pluck/kernels/arg_max.h"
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
#include "pluck/kernels/top_k.h"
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

// These functions number their arguments as BindShapes declares them.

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

nb::object OfTopK(const Arguments& a) {
  return Give(InferTopKShape(Shape(a, 0), a.Integer(1), a.Integer(2)));
}

template <auto kInfer>
nb::object OfArgMax(const Arguments& a) {
  return Give(kInfer(Shape(a, 0), a.IntegerOrNone(1), {a.Flag(2)}));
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
      "The shape of the operator's result, from its inputs' shapes. -1 is an "
      "unknown dimension.";
  Define<OfGather>(m,
                   "infer_gather_shape(data: _Shape, indices: _Shape, axis: "
                   "int | None = 0, *, batch_dims: int = 0) -> tuple[int, ...]",
                   kDoc);
  Define<OfGatherWith<InferGatherElementsShape>>(
      m,
      "infer_gather_elements_shape(data: _Shape, indices: _Shape, axis: int = "
      "0) -> tuple[int, ...]",
      kDoc);
  Define<OfGatherWith<InferGatherNDShape>>(
      m,
      "infer_gather_nd_shape(data: _Shape, indices: _Shape, batch_dims: int = "
      "0) -> tuple[int, ...]",
      kDoc);
  Define<OfGatherReduce>(
      m,
      "infer_gather_reduce_shape(data: _Shape, indices: _Shape | None, "
      "offsets: _Shape | None = None) -> tuple[int, ...]",
      kDoc);
  Define<OfGatherDequantize>(m,
                             "infer_gather_dequantize_shape(table: _Shape, "
                             "indices: _Shape) -> tuple[int, ...]",
                             kDoc);
  Define<OfScatterOnAxis<InferScatterShape>>(
      m,
      "infer_scatter_shape(data: _Shape, indices: _Shape, updates: _Shape, "
      "axis: int = 0) -> tuple[int, ...]",
      kDoc);
  Define<OfScatterOnAxis<InferScatterElementsShape>>(
      m,
      "infer_scatter_elements_shape(data: _Shape, indices: _Shape, updates: "
      "_Shape, axis: int = 0) -> tuple[int, ...]",
      kDoc);
  Define<OfScatter<InferScatterNDShape>>(
      m,
      "infer_scatter_nd_shape(data: _Shape, indices: _Shape, updates: _Shape) "
      "-> tuple[int, ...]",
      kDoc);
  Define<OfScatter<InferMaskedScatterShape>>(
      m,
      "infer_masked_scatter_shape(data: _Shape, mask: _Shape, values: _Shape) "
      "-> tuple[int, ...]",
      kDoc);
  Define<OfCompress>(m,
                     "infer_compress_shape(data: _Shape, condition: _Shape, "
                     "axis: int | None = None) -> tuple[int, ...]",
                     kDoc);
  Define<OfBooleanMask>(
      m,
      "infer_boolean_mask_shape(data: _Shape, mask: _Shape) -> tuple[int, ...]",
      kDoc);
  Define<OfNonZero>(
      m,
      "infer_nonzero_shape(x: _Shape, capacity: int | None = None, *, layout: "
      "_Layout | Literal['numpy'] = 'numpy') -> tuple[int, ...]",
      kDoc);
  Define<OfCountNonZero>(
      m,
      "infer_count_nonzero_along_shape(x: _Shape, axis: _Axes | None = None, "
      "*, keepdims: bool = False) -> tuple[int, ...]",
      kDoc);
  Define<OfTopK>(
      m,
      "infer_top_k_shape(x: _Shape, k: int, axis: int = -1) -> tuple[int, ...]",
      kDoc);
  Define<OfArgMax<InferArgMaxShape>>(
      m,
      "infer_argmax_shape(x: _Shape, axis: int | None = None, *, keepdims: "
      "bool = False) -> tuple[int, ...]",
      kDoc);
  Define<OfArgMax<InferArgMinShape>>(
      m,
      "infer_argmin_shape(x: _Shape, axis: int | None = None, *, keepdims: "
      "bool = False) -> tuple[int, ...]",
      kDoc);
  Define<OfGatherAsList>(
      m,
      "InferShapeGather(data_shape: _Shape, indices_shape: _Shape, axis: int) "
      "-> list[int]",
      "infer_gather_shape as a list, under mlprodict's name.");
}

}  // namespace pluck::python
