// top_k, argmax and argmin.

#include "pluck/kernels/internal/operators.h"
#include "pluck/python/native/arrays.h"
#include "pluck/python/native/function.h"
#include "pluck/python/native/operators.h"
#include "pluck/python/native/results.h"

namespace pluck::python {
namespace {

nb::object PyTopK(const Arguments& a) {
  const int64_t k = a.Integer(1);
  const int64_t axis = a.Integer(2);
  const TopKOptions options = {a.Flag(3), a.Flag(4), a.Flag(5),
                               IndexTypeNamed(a[6], "indices")};
  const Input x = Input::Ordered(a[0]);
  const nb::object index_dtype = IndexDtype(options.index_type);
  const auto outs = PairOfOuts(a, 7, "values and indices");
  OperatorCall call(0);
  Result values(call, x.dtype(), outs.first, Result::kExact);
  Result indices(call, AsDtype(index_dtype), outs.second, Result::kExact);
  Check(call.Run([&] {
    return internal::TopKTo(call.context(), x.view, k, axis, options, values,
                            indices);
  }));
  return nb::make_tuple(values.Take(), indices.Take());
}

template <bool kLargest>
nb::object PyArgMax(const Arguments& a) {
  const std::optional<int64_t> axis = a.IntegerOrNone(1);
  const ArgMaxOptions options = {a.Flag(2), a.Flag(3),
                                 IndexTypeNamed(a[4], "indices")};
  const Input x = Input::Ordered(a[0]);
  const nb::object index_dtype = IndexDtype(options.index_type);
  OperatorCall call(0);
  Result result(call, AsDtype(index_dtype), Out(a, 5), Result::kExact);
  Check(call.Run([&] {
    return internal::ArgMaxTo(call.context(), x.view, axis, kLargest, options,
                              result);
  }));
  if (!a[5].is_none()) return result.Take();
  return Own(PyArray_Return(AsArray(result.Take().release())));
}

}  // namespace

void BindRanks(nb::module_& m) {
  Define<PyTopK>(
      m,
      "top_k(x: _Input, k: int, axis: int = -1, *, largest: bool = True, "
      "sorted: bool = True, magnitude: bool = False, index_dtype: _Dtype = "
      "None, out: tuple[_Out, _Out] | None = None) -> tuple[_Array, _Array]",
      R"(The values and the indices of the best `k` elements along an axis, as ONNX's TopK.

They are the first `k` of a stable sort, so of equal elements the first wins. A
NaN is above every number. With `magnitude`, signs are ignored. Without `sorted`,
the results are in the order of their indices. `index_dtype` is int64 or int32.)");
  Define<PyArgMax<true>>(
      m,
      "argmax(x: _Input, axis: int | None = None, *, keepdims: bool = False, "
      "last: bool = False, index_dtype: _Dtype = None, out: _Out = None) -> "
      "Any",
      R"(The index of the largest element along an axis, or of all, as numpy.argmax.

A NaN wins. Of equal elements the first wins, or with `last` the last.)");
  Define<PyArgMax<false>>(
      m,
      "argmin(x: _Input, axis: int | None = None, *, keepdims: bool = False, "
      "last: bool = False, index_dtype: _Dtype = None, out: _Out = None) -> "
      "Any",
      "argmax for the smallest element. A NaN wins here too, as in "
      "numpy.argmin.");
}

}  // namespace pluck::python
