#include <optional>

#include "absl/strings/str_cat.h"
#include "nanobind/stl/optional.h"
#include "nanobind/stl/string_view.h"
#include "pluck/kernels/compress.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/kernels/where.h"
#include "pluck/python/native/arrays.h"
#include "pluck/python/native/comparisons.h"
#include "pluck/python/native/dtypes.h"
#include "pluck/python/native/operators.h"
#include "pluck/python/native/settings.h"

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

NonZeroScan Scan(const Test& test) {
  return Checked(Run(test.x.bytes(), [&](const Context& context) {
    return test.comparison ? ScanWhere(context, test.x.view, *test.comparison)
                           : ScanNonZero(context, test.x.view);
  }));
}

int64_t Count(const Test& test) {
  return Checked(Run(test.x.bytes(), [&](const Context& context) {
    return test.comparison ? CountWhere(context, test.x.view, *test.comparison)
                           : CountNonZero(context, test.x.view);
  }));
}

nb::object Write(const NonZeroScan& scan, const Input& x,
                 std::string_view layout, nb::handle dtype, nb::handle out,
                 NonZeroOptions options = {}) {
  const MLDataType type = CoordinateType(dtype);
  // The one row of a vector's coordinates needs no matrix behind it.
  const bool one_row = layout == "numpy" && x.view.shape().NumDimensions() == 1;
  options.layout = one_row ? Layout::kFlat : LayoutNamed(layout);
  options.coordinate_type = type->element_type();
  const Output result = Output::InBuffer(
      out, reinterpret_cast<PyArray_Descr*>(DtypeOf(type).ptr()), type,
      Checked(scan.OutputShape(options)), x);
  Check(Run(result.bytes(), [&](const Context& /*the scan has its own*/) {
    return scan.WriteTo(result.view, options);
  }));
  if (one_row) return Own(PyTuple_Pack(1, result.array.ptr()));
  return layout == "numpy" ? RowsOf(result) : result.array;
}

nb::object Find(const Test& test, std::string_view layout, nb::handle dtype,
                nb::handle out) {
  return Write(Scan(test), test.x, layout, dtype, out);
}

nb::object Padded(nb::handle object, int64_t capacity, int64_t fill,
                  std::string_view layout, nb::handle dtype, nb::handle out) {
  const Test test = {Input::Mask(object)};
  const NonZeroScan scan = Scan(test);
  NonZeroOptions options;
  options.capacity = capacity;
  options.fill = fill;
  return nb::make_tuple(Write(scan, test.x, layout, dtype, out, options),
                        scan.count());
}

nb::object Keep(const Input& data, const Test& test,
                std::optional<int64_t> axis, nb::handle out) {
  const NonZeroScan scan = Scan(test);
  const TensorShape shape =
      Checked(InferCompressShape(data.view.shape(), scan, axis));
  const Output result =
      Output::InBuffer(out, data.dtype(), data.view.type(), shape, test.x);
  Check(Run(result.bytes(), [&](const Context& context) {
    return CompressInto(context, data.view, scan, axis, result.view);
  }));
  return result.array;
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
