#include <optional>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pluck/kernels/internal/operators.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/kernels/where.h"
#include "pluck/python/native/arrays.h"
#include "pluck/python/native/choice.h"
#include "pluck/python/native/comparisons.h"
#include "pluck/python/native/dtypes.h"
#include "pluck/python/native/function.h"
#include "pluck/python/native/into_python.h"
#include "pluck/python/native/operators.h"
#include "pluck/python/native/results.h"

namespace pluck::python {
namespace {

// How coordinates are wanted. It is read before the input, whose conversion may
// take long. `out` is the argument after `dtype`.
struct Wanted {
  Wanted(std::string_view layout, const Arguments& a, size_t dtype)
      : options{LayoutNamed(layout), IndexTypeNamed(a[dtype], "coordinates")},
        as_tuple(layout == "numpy"),
        out(a, dtype + 1) {}

  NonZeroOptions options;
  bool as_tuple;
  Out out;
};

int64_t Count(const Hits& hits) {
  if (hits.scan != nullptr) return hits.scan->count();
  OperatorCall call(hits.bytes());
  return Checked(call.RunScan([&] {
    return hits.comparison
               ? CountWhere(call.context(), *hits.view(), *hits.comparison)
               : CountNonZero(call.context(), *hits.view());
  }));
}

// Returns the coordinates, and sets `count` to the number of hits.
nb::object FindAndCount(const Hits& hits, const Wanted& wanted,
                        int64_t& count) {
  NonZeroOptions options = wanted.options;
  // The one row of a vector's coordinates needs no matrix behind it.
  const bool one_row = wanted.as_tuple && hits.rank() == 1;
  if (one_row) options.layout = Layout::kFlat;
  const nb::object coordinates = IndexDtype(options.coordinate_type);
  OperatorCall call(hits.bytes());
  Result result(call, AsDtype(coordinates), wanted.out, Result::kBuffer);
  count = Checked(call.RunScan([&] {
    return internal::FindTo(call.context(), hits.mask(), options, result);
  }));
  if (!wanted.as_tuple) return result.Take();
  if (!one_row) return RowsOf(result.Take());
  nb::object tuple = Own(PyTuple_New(1));
  PyTuple_SET_ITEM(tuple.ptr(), 0, result.Take().release().ptr());
  return tuple;
}

nb::object Find(const Hits& hits, const Wanted& wanted) {
  int64_t count = 0;
  return FindAndCount(hits, wanted, count);
}

nb::object Padded(const Arguments& a) {
  Wanted wanted(a.String(3), a, 4);
  wanted.options.capacity = a.Integer(1);
  wanted.options.fill = a.IntegerOrNone(2).value_or(kLowestCoordinate);
  int64_t count = 0;
  const nb::object coordinates = FindAndCount(Hits(a[0]), wanted, count);
  return nb::make_tuple(coordinates, count);
}

nb::object Keep(const Input& data, const Hits& hits,
                std::optional<int64_t> axis, const Out& out) {
  OperatorCall call(hits.bytes());
  Result result(call, data.dtype(), out, Result::kBuffer);
  Check(call.RunScan([&] {
    return internal::CompressTo(call.context(), data.view, hits.mask(), axis,
                                result);
  }));
  return result.Take();
}

// The arguments of these are in the order of the signatures below.

Hits WhereOf(const Arguments& a) { return HitsWhere(a[0], a.String(1), a[2]); }

nb::object PyNonZero(const Arguments& a) {
  const Wanted wanted(a.String(1), a, 2);
  return Find(Hits(a[0]), wanted);
}

nb::object PyArgWhere(const Arguments& a) {
  const Wanted wanted("torch", a, 1);
  return Find(Hits(a[0]), wanted);
}

nb::object PyFlatNonZero(const Arguments& a) {
  const Wanted wanted("flat", a, 1);
  return Find(Hits(a[0]), wanted);
}

nb::object PyCountNonZero(const Arguments& a) {
  const CountOptions options = {a.Flag(2)};
  if (a[1].is_none() && !options.keep_dims) return nb::int_(Count(Hits(a[0])));
  const Hits hits(a[0]);
  const std::vector<int64_t> axes = a.Axes(1, hits.rank());
  const nb::object counts = Own(PyArray_DescrFromType(NPY_INT64));
  OperatorCall call(hits.bytes());
  Result result(call, AsDtype(counts), Out(), Result::kExact);
  Check(call.Run([&] {
    return internal::CountAlongTo(call.context(), hits.mask(), axes, options,
                                  result);
  }));
  return result.Take();
}

nb::object PyBooleanMask(const Arguments& a) {
  const Input data = Input::Data(a[0]);
  const Hits mask(a[1]);
  OperatorCall call(mask.bytes());
  Result result(call, data.dtype(), Out(a, 2), Result::kBuffer);
  Check(call.RunScan([&] {
    return internal::BooleanMaskTo(call.context(), data.view, mask.mask(),
                                   result);
  }));
  return result.Take();
}

nb::object PyCompress(const Arguments& a) {
  const std::optional<int64_t> axis = a.IntegerOrNone(2);
  const Input data = Input::Data(a[0]);
  return Keep(data, Hits(a[1]), axis, Out(a, 3));
}

nb::object PyFindWhere(const Arguments& a) {
  const Wanted wanted(a.String(3), a, 4);
  return Find(WhereOf(a), wanted);
}

nb::object PyCountWhere(const Arguments& a) {
  return nb::int_(Count(WhereOf(a)));
}

nb::object PyCompressWhere(const Arguments& a) {
  const Hits hits = WhereOf(a);
  return Keep(hits.values.is_valid() ? Input::Of(hits.values) : *hits.x, hits,
              std::nullopt, Out(a, 3));
}

}  // namespace

Layout LayoutNamed(std::string_view name) {
  static constexpr std::pair<std::string_view, Layout> kChoices[] = {
      {"numpy", Layout::kRankByCount},
      {"onnx", Layout::kRankByCount},
      {"torch", Layout::kCountByRank},
      {"flat", Layout::kFlat}};
  return Choose("layout", name, kChoices);
}

void BindMasks(nb::module_& m) {
  const Overloads by_layout = {"(layout: Literal['numpy'] = 'numpy') -> _Rows",
                               "(layout: _Layout) -> _Array"};
  Define<PyNonZero>(
      m,
      "nonzero(x: _Input, *, layout='numpy', dtype: _Dtype = None, out: _Out = "
      "None)",
      R"(The coordinates of the elements that are not zero, in row-major order.

`layout` is "numpy" (a tuple with an array for each dimension), "onnx"
([rank, N]), "torch" ([N, rank]) or "flat" ([N]). `dtype` is int64 or int32.
`out` has the result's
shape, or is a flat buffer with enough room, whose start the result views.)",
      by_layout);
  Define<PyArgWhere>(
      m,
      "argwhere(x: _Input, *, dtype: _Dtype = None, out: _Out = None) -> "
      "_Array",
      "The coordinates of the elements that are not zero, as [N, rank].");
  Define<PyFlatNonZero>(m,
                        "flatnonzero(x: _Input, *, dtype: _Dtype = None, out: "
                        "_Out = None) -> _Array",
                        "The positions in the flattened input of the elements "
                        "that are not zero.");
  Define<PyCountNonZero>(
      m, "count_nonzero(x: _Input, axis=None, *, keepdims=False)",
      "How many elements are not zero: an int, or along an axis or a tuple of "
      "axes, an array.",
      {"(axis: None = None, *, keepdims: Literal[False] = False) -> int",
       "(axis: _Axes, *, keepdims: bool = False) -> _Array",
       "(axis: _Axes | None = None, *, keepdims: Literal[True]) -> _Array",
       "(axis: _Axes | None = None, *, keepdims: bool) -> int | _Array"});
  Define<PyBooleanMask>(
      m,
      "boolean_mask(data: _Input, mask: _Input, *, out: _Out = None) -> _Array",
      R"(data[mask], for a mask over the first dimensions.

Any element that is not zero keeps its row. `out` has the result's shape, or is
a flat buffer with enough room, whose start the result views.)");
  Define<Padded>(
      m,
      "nonzero_padded(x: _Input, capacity: int, *, fill: int | None = None, "
      "layout='numpy', dtype: _Dtype = None, out: _Out = None)",
      R"(nonzero cut or padded to `capacity` hits, and the true count.

The padding is `fill`, or by default the lowest value of `dtype`. That is outside
every axis, so a gather with mode="fill" fills it and a scatter with mode="drop"
drops it.)",
      {"(layout: Literal['numpy'] = 'numpy') -> tuple[_Rows, int]",
       "(layout: _Layout) -> tuple[_Array, int]"});
  Define<PyCompress>(
      m,
      "compress(data: _Input, condition: _Input, axis: int | None = None, *, "
      "out: _Out = None) -> _Array",
      R"(The slices of `data` along an axis, or its elements, where `condition` holds.

The condition has rank 1, or with no axis the data's shape. `out` has the
result's shape, or is a flat buffer with enough room, whose start the result
views.)");
  Define<PyFindWhere>(m,
                      "find_where(x: _Input, op: _Op, value: _Value = None, *, "
                      "layout='numpy', dtype: _Dtype = None, out: _Out = None)",
                      R"(nonzero(x > value) with no mask in memory.

`op` is one of == != < <= > >=, or "between" with the value (low, high), which
includes both ends, or "isnan" with no value.)",
                      by_layout);
  Define<PyCountWhere>(
      m, "count_where(x: _Input, op: _Op, value: _Value = None) -> int",
      "count_nonzero(x > value) with no mask in memory. `op` and `value` are "
      "as in find_where.");
  Define<PyCompressWhere>(m,
                          "compress_where(x: _Input, op: _Op, value: _Value = "
                          "None, *, out: _Out = None) -> _Array",
                          "x[x > value] with no mask in memory. `op` and "
                          "`value` are as in find_where.");
}

}  // namespace pluck::python
