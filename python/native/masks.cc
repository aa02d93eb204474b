#include <optional>

#include "absl/strings/str_cat.h"
#include "nanobind/stl/optional.h"
#include "nanobind/stl/string_view.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/kernels/operators.h"
#include "pluck/kernels/where.h"
#include "pluck/python/native/arrays.h"
#include "pluck/python/native/comparisons.h"
#include "pluck/python/native/dtypes.h"
#include "pluck/python/native/operators.h"
#include "pluck/python/native/results.h"

namespace pluck::python {
namespace {

Layout LayoutNamed(std::string_view name) {
  if (name == "numpy" || name == "onnx") return Layout::kRankByCount;
  if (name == "torch") return Layout::kCountByRank;
  if (name == "flat") return Layout::kFlat;
  Raise(PyExc_ValueError,
        absl::StrCat("layout must be 'numpy', 'onnx', 'torch' or 'flat', not '",
                     std::string(name), "'"));
}

MLDataType CoordinateType(nb::handle dtype) {
  if (dtype.is_none()) return DataType::GetType<int64_t>();
  const nb::object given = nb::module_::import_("numpy").attr("dtype")(dtype);
  for (const MLDataType type :
       {DataType::GetType<int64_t>(), DataType::GetType<int32_t>()}) {
    if (given.equal(DtypeOf(type))) return type;
  }
  Raise(PyExc_TypeError,
        absl::StrCat("coordinates are int64 or int32, not ", Text(given)));
}

int64_t Count(const Test& test) {
  OperatorCall call(test.x.bytes());
  return Checked(call.RunScan([&] {
    return test.comparison
               ? CountWhere(call.context(), test.x.view, *test.comparison)
               : CountNonZero(call.context(), test.x.view);
  }));
}

// Returns the coordinates, and sets `count` to the number of hits.
nb::object FindAndCount(const Test& test, std::string_view layout,
                        nb::handle dtype, nb::handle out,
                        NonZeroOptions options, int64_t& count) {
  const TensorView& x = test.x.view;
  const MLDataType type = CoordinateType(dtype);
  const bool as_tuple = layout == "numpy";
  // The one row of a vector's coordinates needs no matrix behind it.
  const bool one_row = as_tuple && x.shape().NumDimensions() == 1;
  options.layout = one_row ? Layout::kFlat : LayoutNamed(layout);
  options.coordinate_type = type->element_type();
  const nb::object coordinates = DtypeOf(type);
  OperatorCall call(test.x.bytes());
  Result result(call, reinterpret_cast<PyArray_Descr*>(coordinates.ptr()), out,
                Result::kBuffer, {&x});
  count = Checked(call.RunScan([&] {
    return internal::FindTo(call.context(), x, test.comparison_or_null(),
                            options, result);
  }));
  if (!as_tuple) return result.Take();
  if (!one_row) return RowsOf(result.Take());
  nb::object tuple = Own(PyTuple_New(1));
  PyTuple_SET_ITEM(tuple.ptr(), 0, result.Take().release().ptr());
  return tuple;
}

nb::object Find(const Test& test, std::string_view layout, nb::handle dtype,
                nb::handle out) {
  int64_t count = 0;
  return FindAndCount(test, layout, dtype, out, {}, count);
}

nb::object Padded(nb::handle x, int64_t capacity, int64_t fill,
                  std::string_view layout, nb::handle dtype, nb::handle out) {
  NonZeroOptions options;
  options.capacity = capacity;
  options.fill = fill;
  int64_t count = 0;
  const nb::object coordinates =
      FindAndCount({Input::Mask(x)}, layout, dtype, out, options, count);
  return nb::make_tuple(coordinates, count);
}

nb::object Keep(const Input& data, const Test& test,
                std::optional<int64_t> axis, nb::handle out) {
  OperatorCall call(test.x.bytes());
  Result result(call, data.dtype(), out, Result::kBuffer,
                {&test.x.view, &data.view});
  Check(call.RunScan([&] {
    return internal::CompressTo(call.context(), data.view, test.x.view,
                                test.comparison_or_null(), axis, result);
  }));
  return result.Take();
}

}  // namespace

void BindMasks(nb::module_& m) {
  using nb::arg;
  using nb::handle;
  using std::string_view;
  const nb::kw_only keywords;
  const auto out = [] { return arg("out") = nb::none(); };
  const auto dtype = [] { return arg("dtype") = nb::none(); };

  m.def(
      "nonzero",
      [](handle x, string_view layout, handle type, handle to) {
        return Find({Input::Mask(x)}, layout, type, to);
      },
      arg("x"), keywords, arg("layout") = "numpy", dtype(), out(),
      R"(The coordinates of the elements that are not zero, in row-major order.

`layout` is "numpy" (a tuple with an array for each dimension), "onnx"
([rank, N]), "torch" ([N, rank]) or "flat" ([N]). `dtype` is int64 or int32.
`out` is a flat buffer with enough room, and the result views its start.)");
  m.def(
      "argwhere",
      [](handle x, handle type, handle to) {
        return Find({Input::Mask(x)}, "torch", type, to);
      },
      arg("x"), keywords, dtype(), out(), "nonzero as [N, rank].");
  m.def(
      "flatnonzero",
      [](handle x, handle type, handle to) {
        return Find({Input::Mask(x)}, "flat", type, to);
      },
      arg("x"), keywords, dtype(), out(),
      "nonzero as positions in the flattened input.");
  m.def(
      "count_nonzero", [](handle x) { return Count({Input::Mask(x)}); },
      arg("x"), "How many elements are not zero.");
  m.def("nonzero_padded", Padded, arg("x"), arg("capacity"), keywords,
        arg("fill") = -1, arg("layout") = "numpy", dtype(), out(),
        "nonzero cut or padded with `fill` to `capacity` hits, and the true "
        "count.");
  m.def(
      "compress",
      [](handle data, handle condition, std::optional<int64_t> axis,
         handle to) {
        return Keep(Input::Data(data), {Input::Mask(condition)}, axis, to);
      },
      arg("data"), arg("condition"), arg("axis") = nb::none(), keywords, out(),
      R"(The slices of `data` along an axis, or its elements, where `condition` holds.

The condition has rank 1, or with no axis the data's shape. `out` is a flat
buffer with enough room, and the result views its start.)");

  m.def(
      "find_where",
      [](handle x, string_view op, handle value, string_view layout,
         handle type,
         handle to) { return Find(MakeTest(x, op, value), layout, type, to); },
      arg("x"), arg("op"), arg("value"), keywords, arg("layout") = "numpy",
      dtype(), out(),
      "nonzero(x > value) with no mask in memory. `op` is one of == != < <= > "
      ">=.");
  m.def(
      "count_where",
      [](handle x, string_view op, handle value) {
        return Count(MakeTest(x, op, value));
      },
      arg("x"), arg("op"), arg("value"), "count_nonzero(x > value), likewise.");
  m.def(
      "compress_where",
      [](handle x, string_view op, handle value, handle to) {
        const Input data = Input::Data(x);
        return Keep(data, MakeTest(data.array, op, value), std::nullopt, to);
      },
      arg("x"), arg("op"), arg("value"), keywords, out(),
      "x[x > value], likewise.");
}

}  // namespace pluck::python
