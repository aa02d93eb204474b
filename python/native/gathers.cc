#include <optional>
#include <vector>

#include "absl/strings/str_cat.h"
#include "nanobind/stl/vector.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/operators.h"
#include "pluck/python/native/arrays.h"
#include "pluck/python/native/function.h"
#include "pluck/python/native/operators.h"
#include "pluck/python/native/results.h"

namespace pluck::python {
namespace {

IndexMode ModeNamed(std::string_view name) {
  if (name == "error") return IndexMode::kError;
  if (name == "clip") return IndexMode::kClip;
  if (name == "wrap") return IndexMode::kWrap;
  if (name == "fill") return IndexMode::kFill;
  Raise(PyExc_ValueError,
        absl::StrCat("mode must be 'error', 'clip', 'wrap' or 'fill', not '",
                     std::string(name), "'"));
}

Input FillValue(nb::handle fill, const Input& data) {
  try {
    return Input::Data(nb::module_::import_("numpy").attr("array")(
        fill, data.array.attr("dtype")));
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_OverflowError)) throw;
    Raise(PyExc_ValueError, absl::StrCat("fill: ", Text(error.value())));
  }
}

nb::object PyGather(const Arguments& arguments) {
  const int64_t axis = arguments.Integer(2);
  const nb::handle out = arguments[3];
  const nb::handle fill = arguments[6];
  const Input data = Input::Data(arguments[0]);
  GatherOptions options;
  options.batch_dims = arguments.Integer(4);
  options.mode = ModeNamed(arguments.String(5));
  nb::object fill_array;
  if (!fill.is_none()) {
    Input value = FillValue(fill, data);
    options.fill = value.view;
    fill_array = std::move(value.array);
  }
  const Input indices = Input::Indices(arguments[1]);
  OperatorCall call(indices.bytes());
  Result result(call, data.dtype(), out, Result::kExact,
                {&data.view, &indices.view});
  Check(call.Run([&] {
    return internal::GatherTo(call.context(), data.view, indices.view, axis,
                              options, result);
  }));
  return result.Take();
}

// The third argument is the axis, or for GatherND batch_dims.
template <auto kOperator>
nb::object PyGatherWith(const Arguments& arguments) {
  const int64_t attribute = arguments.Integer(2);
  const nb::handle out = arguments[3];
  const Input data = Input::Data(arguments[0]);
  const Input indices = Input::Indices(arguments[1]);
  OperatorCall call(indices.bytes());
  Result result(call, data.dtype(), out, Result::kExact,
                {&data.view, &indices.view});
  Check(call.Run([&] {
    return kOperator(call.context(), data.view, indices.view, attribute,
                     result);
  }));
  return result.Take();
}

std::vector<int64_t> InferShape(const std::vector<int64_t>& data,
                                const std::vector<int64_t>& indices,
                                int64_t axis) {
  const TensorShape shape = Checked(InferGatherShape(data, indices, axis));
  return {shape.GetDims().begin(), shape.GetDims().end()};
}

}  // namespace

void BindGathers(nb::module_& m) {
  using nb::arg;
  const nb::int_ zero(0);
  const Parameter out = {"out", nb::none()};
  Define<PyGather>(
      m, "gather", 3,
      {{"data"},
       {"indices"},
       {"axis", zero},
       out,
       {"batch_dims", zero},
       {"mode", nb::str("error")},
       {"fill", nb::none()}},
      R"(The slices of `data` at `indices` along an axis, as numpy.take.

An index out of range raises IndexError, unless `mode` is "clip", "wrap" or
"fill" (with `fill`, or zero). With `batch_dims`, that many leading dimensions
are shared and each batch has its own indices. `out` must be C-contiguous, with
the result's dtype and shape.)");
  Define<PyGatherWith<internal::GatherElementsTo>>(
      m, "gather_elements", 3, {{"data"}, {"indices"}, {"axis", zero}, out},
      "One element of `data` for each index, as torch.gather.");
  Define<PyGatherWith<internal::GatherNDTo>>(
      m, "gather_nd", 3, {{"data"}, {"indices"}, {"batch_dims", zero}, out},
      "The parts of `data` at the coordinates in the last dimension of "
      "`indices`, as ONNX's GatherND.");
  m.def("InferShapeGather", InferShape, arg("data_shape"), arg("indices_shape"),
        arg("axis"),
        "The shape of gather's result. -1 is an unknown dimension.");
}

}  // namespace pluck::python
