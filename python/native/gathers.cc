#include <optional>
#include <vector>

#include "absl/strings/str_cat.h"
#include "nanobind/stl/string_view.h"
#include "nanobind/stl/vector.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/gather_elements.h"
#include "pluck/kernels/gather_nd.h"
#include "pluck/python/native/arrays.h"
#include "pluck/python/native/operators.h"
#include "pluck/python/native/settings.h"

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

// `attribute` is the axis, or for GatherND batch_dims.
template <typename Infer, typename Into, typename... Options>
nb::object Select(const Input& data, nb::handle indices_object,
                  int64_t attribute, nb::handle out, Infer infer, Into into,
                  const Options&... options) {
  const Input indices = Input::Indices(indices_object);
  const Output result =
      Output::Exact(out, data.dtype(), data.view.type(),
                    Checked(infer(data.view.shape(), indices.view.shape(),
                                  attribute, options...)));
  Check(Run(result.bytes() + indices.bytes(), [&](const Context& context) {
    return into(context, data.view, indices.view, attribute, result.view,
                options...);
  }));
  return result.array;
}

nb::object PyGather(nb::handle data_object, nb::handle indices, int64_t axis,
                    nb::handle out, int64_t batch_dims, std::string_view mode,
                    nb::handle fill) {
  const Input data = Input::Data(data_object);
  GatherOptions options = {batch_dims, ModeNamed(mode)};
  std::optional<Input> fill_value;
  if (!fill.is_none())
    options.fill = fill_value.emplace(FillValue(fill, data)).view;
  return Select(data, indices, axis, out, InferGatherShape, GatherInto,
                options);
}

nb::object PyGatherElements(nb::handle data, nb::handle indices, int64_t axis,
                            nb::handle out) {
  return Select(Input::Data(data), indices, axis, out, InferGatherElementsShape,
                GatherElementsInto);
}

nb::object PyGatherND(nb::handle data, nb::handle indices, int64_t batch_dims,
                      nb::handle out) {
  return Select(Input::Data(data), indices, batch_dims, out, InferGatherNDShape,
                GatherNDInto);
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
  m.def("gather", PyGather, arg("data"), arg("indices"), arg("axis") = 0,
        nb::kw_only(), arg("out") = nb::none(), arg("batch_dims") = 0,
        arg("mode") = "error", arg("fill") = nb::none(),
        R"(The slices of `data` at `indices` along an axis, as numpy.take.

An index out of range raises IndexError, unless `mode` is "clip", "wrap" or
"fill" (with `fill`, or zero). With `batch_dims`, that many leading dimensions
are shared and each batch has its own indices. `out` must be C-contiguous, with
the result's dtype and shape.)");
  m.def("gather_elements", PyGatherElements, arg("data"), arg("indices"),
        arg("axis") = 0, nb::kw_only(), arg("out") = nb::none(),
        "One element of `data` for each index, as torch.gather.");
  m.def("gather_nd", PyGatherND, arg("data"), arg("indices"),
        arg("batch_dims") = 0, nb::kw_only(), arg("out") = nb::none(),
        "The parts of `data` at the coordinates in the last dimension of "
        "`indices`, as ONNX's GatherND.");
  m.def("InferShapeGather", InferShape, arg("data_shape"), arg("indices_shape"),
        arg("axis"),
        "The shape of gather's result. -1 is an unknown dimension.");
}

}  // namespace pluck::python
