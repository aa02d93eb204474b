// top_k, argmax and argmin.

#include "absl/strings/str_cat.h"
#include "pluck/kernels/internal/layout/conversion.h"
#include "pluck/kernels/internal/operators.h"
#include "pluck/python/native/arrays.h"
#include "pluck/python/native/function.h"
#include "pluck/python/native/into_python.h"
#include "pluck/python/native/operators.h"
#include "pluck/python/native/results.h"

namespace pluck::python {
namespace {

Input Ranked(nb::handle x) {
  static PythonFunction as_ranked("pluck._inputs", "as_ranked");
  nb::object array = PlainArray(x);
  if (TestedType(array) == nullptr) array = as_ranked(x);
  const MLDataType type = TestedType(array);
  if (type == nullptr ||
      !(IsIntegral(array) || type == DataType::GetType<double>() ||
        internal::FloatFormatOf(type))) {
    Raise(PyExc_TypeError,
          absl::StrCat("x must be bools, integers, or float16, bfloat16, "
                       "float32 or float64, not ",
                       NameOf(DtypeOf(array))));
  }
  return {std::move(array), type};
}

// Item `i` of top_k's `out`.
Out OutOfPair(const Arguments& a, Py_ssize_t i) {
  const nb::handle pair = a[7];
  if (pair.is_none()) return {};
  if (!PyTuple_Check(pair.ptr()) || PyTuple_GET_SIZE(pair.ptr()) != 2)
    Raise(PyExc_TypeError, "out must be a tuple of values and indices");
  return {a, nb::handle(PyTuple_GET_ITEM(pair.ptr(), i))};
}

nb::object PyTopK(const Arguments& a) {
  const int64_t k = a.Integer(1);
  const int64_t axis = a.Integer(2);
  const TopKOptions options = {a.Flag(3), a.Flag(4), a.Flag(5),
                               IndexTypeNamed(a[6], "indices")};
  const Input x = Ranked(a[0]);
  const nb::object index_dtype = IndexDtype(options.index_type);
  OperatorCall call(0);
  Result values(call, x.dtype(), OutOfPair(a, 0), Result::kExact);
  Result indices(call, AsDtype(index_dtype), OutOfPair(a, 1), Result::kExact);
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
  const Input x = Ranked(a[0]);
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
