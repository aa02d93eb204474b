#include <optional>

#include "absl/strings/str_cat.h"
#include "pluck/kernels/internal/layout/conversion.h"
#include "pluck/kernels/internal/operators.h"
#include "pluck/python/native/arrays.h"
#include "pluck/python/native/choice.h"
#include "pluck/python/native/function.h"
#include "pluck/python/native/into_python.h"
#include "pluck/python/native/operators.h"
#include "pluck/python/native/picks.h"
#include "pluck/python/native/results.h"

namespace pluck::python {
namespace {

// As numpy.take does with no axis. It is a copy unless the strides allow a
// view.
Input Flattened(const Input& data) {
  npy_intp size = PyArray_SIZE(AsArray(data.array));
  PyArray_Dims shape = {&size, 1};
  const nb::object plain =
      Own(PyArray_View(AsArray(data.array), nullptr, &PyArray_Type));
  Input flat = Input::Of(Own(IntoPython(
      [&] { return PyArray_Newshape(AsArray(plain), &shape, NPY_CORDER); })));
  flat.zoned = data.zoned;
  return flat;
}

// The dtype that `dtype=` asks for, which the data must have or convert to.
nb::object ConvertedDtype(nb::handle given, const Input& data) {
  static PythonFunction as_dtype("pluck._inputs", "as_dtype");
  nb::object dtype = as_dtype(given);
  const MLDataType from = TestedType(data.array);
  const MLDataType to = TypeOf(AsDtype(dtype));
  if (PyArray_EquivTypes(data.dtype(), AsDtype(dtype)) != 0 ||
      (from != nullptr && to != nullptr && internal::Converts(from, to))) {
    return dtype;
  }
  Raise(
      PyExc_TypeError,
      absl::StrCat("data of ", NameOf(data.dtype()),
                   " cannot give a result of ", NameOf(AsDtype(dtype)),
                   ": only float32 converts, to and from float16 or bfloat16, "
                   "and only in this machine's byte order"));
}

nb::object PyGather(const Arguments& arguments) {
  const bool flattens = arguments[2].is_none();
  const int64_t axis = flattens ? 0 : arguments.Integer(2);
  const Out out(arguments, 3);
  const nb::handle fill = arguments[6];
  GatherOptions options;
  options.batch_dims = arguments.Integer(4);
  options.mode = IndexModeNamed(arguments.String(5));
  options.padding_index = arguments.IntegerOrNone(7);
  static PythonFunction for_gather("pluck._picks", "for_gather");
  const Picks picks(for_gather, arguments[0], arguments[1], arguments[2],
                    arguments[4], arguments[5], arguments[7]);
  const Input data =
      flattens ? Flattened(Input::Data(picks.data)) : Input::Data(picks.data);
  std::optional<Input> converted;
  if (!arguments[8].is_none()) {
    const nb::object dtype = ConvertedDtype(arguments[8], data);
    converted = Input::Of(MakeArray(AsDtype(dtype), {}));
    converted->zoned = data.zoned;
    options.result_type = converted->view.type();
  }
  const Input& like_result = converted ? *converted : data;
  nb::object fill_array;
  if (!fill.is_none()) {
    Input value = Input::Like(fill, like_result, "fill");
    options.fill = value.view;
    fill_array = std::move(value.array);
  }
  const Input indices = Input::Indices(picks.indices);
  OperatorCall call(indices.bytes());
  Result result(call, like_result.dtype(), out, Result::kExact);
  Check(call.Run([&] {
    return internal::GatherTo(call.context(), data.view, indices.view, axis,
                              options, result);
  }));
  return result.Take();
}

// The third argument is the axis, or for GatherND batch_dims.
template <auto kOperator, bool kIsND = false>
nb::object PyGatherWith(const Arguments& arguments) {
  const int64_t attribute = arguments.Integer(2);
  const Out out(arguments, 3);
  static PythonFunction for_operator(
      "pluck._picks", kIsND ? "for_gather_nd" : "for_gather_elements");
  const Picks picks(for_operator, arguments[0], arguments[1], arguments[2]);
  const Input data = Input::Data(picks.data);
  const Input indices =
      kIsND ? Input::Coordinates(picks.indices) : Input::Indices(picks.indices);
  OperatorCall call(indices.bytes());
  Result result(call, data.dtype(), out, Result::kExact);
  Check(call.Run([&] {
    return kOperator(call.context(), data.view, indices.view, attribute,
                     result);
  }));
  return result.Take();
}

}  // namespace

IndexMode IndexModeNamed(std::string_view name) {
  static constexpr std::pair<std::string_view, IndexMode> kChoices[] = {
      {"error", IndexMode::kError},
      {"raise", IndexMode::kError},
      {"clip", IndexMode::kClip},
      {"wrap", IndexMode::kWrap},
      {"fill", IndexMode::kFill}};
  return Choose("mode", name, kChoices);
}

void BindGathers(nb::module_& m) {
  Define<PyGather>(
      m,
      "gather(data: _Input, indices: _Input, axis: int | None = 0, *, out: "
      "_Out = None, batch_dims: int = 0, mode: _Mode = 'error', fill: object = "
      "None, padding_index: int | None = None, dtype: _Dtype = None) -> _Array",
      R"(The slices of `data` at `indices` along an axis, as numpy.take.

With `axis=None` the data is flattened. An index out of range raises IndexError,
unless `mode` is "clip", "wrap" or "fill" (with `fill`, or zero). An index equal
to `padding_index` gives `fill` in any mode. With `batch_dims`, that many leading
dimensions are shared and each batch has its own indices. `dtype` converts
float32 to or from float16 or bfloat16 on the way. `out` is any writable view
with the result's dtype and shape.)");
  Define<PyGatherWith<internal::GatherElementsTo>>(
      m,
      "gather_elements(data: _Input, indices: _Input, axis: int = 0, *, out: "
      "_Out = None) -> _Array",
      "One element of `data` for each index, as torch.gather.");
  Define<PyGatherWith<internal::GatherNDTo, /*kIsND=*/true>>(
      m,
      "gather_nd(data: _Input, indices: _Coordinates, batch_dims: int = 0, *, "
      "out: _Out = None) -> _Array",
      "The parts of `data` at the coordinates in the last dimension of "
      "`indices`, as ONNX's GatherND.\n\n`indices` may also be a tuple with an "
      "array for each dimension, as nonzero returns.");
}

}  // namespace pluck::python
