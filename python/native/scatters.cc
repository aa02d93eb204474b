#include <optional>

#include "absl/strings/str_cat.h"
#include "pluck/dispatch/access.h"
#include "pluck/kernels/internal/layout/conversion.h"
#include "pluck/kernels/internal/operators.h"
#include "pluck/kernels/internal/scatter/indexed_scatter.h"
#include "pluck/python/native/arrays.h"
#include "pluck/python/native/choice.h"
#include "pluck/python/native/dlpack_arrays.h"
#include "pluck/python/native/function.h"
#include "pluck/python/native/hits.h"
#include "pluck/python/native/into_python.h"
#include "pluck/python/native/operators.h"
#include "pluck/python/native/results.h"

namespace pluck::python {
namespace {

using internal::IndexedBy;

Reduction ReductionNamed(std::string_view name) {
  static constexpr std::pair<std::string_view, Reduction> kChoices[] = {
      {"none", Reduction::kNone}, {"add", Reduction::kAdd},
      {"sum", Reduction::kAdd},   {"mul", Reduction::kMul},
      {"min", Reduction::kMin},   {"max", Reduction::kMax},
      {"mean", Reduction::kMean}};
  return Choose("reduce", name, kChoices);
}

// The data and `out`. If they are one object, it is converted once, to be
// written.
struct Destination {
  // The data is the first argument, and `out` is argument `i`.
  Destination(const Arguments& a, size_t i, bool for_arithmetic = false)
      : out(a, i),
        data(a[i].is(a[0]) && out.array.is_valid()
                 ? Input::Of(out.array)
                 : Input::Data(a[0], for_arithmetic)) {}

  // In place, an input that overlaps the data is replaced by a copy.
  void Separate(Input& input) const {
    static PythonFunction copy_of("pluck._tensors", "copy_of");
    if (out.array.is_valid() &&
        PyArray_DATA(AsArray(out.array)) == data.view.data() &&
        input.view.Overlaps(data.view)) {
      input = Input(copy_of(input.array), input.view.type());
    }
  }

  const Out out;
  const Input data;
};

// Updates to assign. The kernel converts between float32 and the floats of 16
// bits itself. A value that would become infinite is left for Like to report.
Input Assigned(nb::handle given, const Input& data, const char* role) {
  const MLDataType to = data.view.type();
  if (internal::FloatFormatOf(to) && TestedType(data.array) == to) {
    nb::object array = PyArray_CheckExact(given.ptr()) ? nb::borrow(given)
                                                       : FromExchangeApi(given);
    if (const MLDataType from = TestedType(array)) {
      Input updates(std::move(array), from);
      if (from == to || (internal::Converts(from, to) &&
                         internal::SurelyStaysFinite(
                             internal::TargetOf(*CurrentSettings().context),
                             updates.view, to))) {
        return updates;
      }
    }
  }
  return Input::Like(given, data, role);
}

// What a reduction of NumPy's times combines them with: as in numpy.ufunc.at.
Input TimeUpdates(nb::handle given, const Input& data, Reduction reduction) {
  static PythonFunction operand("pluck._reductions", "operand_of_times");
  const char* const name = reduction == Reduction::kAdd   ? "add"
                           : reduction == Reduction::kMul ? "multiply"
                                                          : "maximum";
  Input like = Input::Of(operand(data.array, nb::str(name)));
  like.zoned = data.zoned && like.dtype()->type_num == NPY_DATETIME;
  return {Input::Like(given, like, "updates").array, data.view.type()};
}

// `reduce`, `mode`, `out`, `padding_index` and `include_self` follow the axis.
// For scatter, `weights` and `update_indices` come last.
template <IndexedBy kBy>
nb::object PyScatter(const Arguments& a) {
  constexpr size_t kReduce = kBy == IndexedBy::kTuples ? 3 : 4;
  const int64_t axis = kBy == IndexedBy::kTuples ? 0 : a.Integer(3);
  ScatterOptions options = {ReductionNamed(a.String(kReduce)),
                            ScatterModeNamed(a.String(kReduce + 1)),
                            a.IntegerOrNone(kReduce + 3), a.Flag(kReduce + 4)};
  const Destination to(a, kReduce + 2,
                       options.reduction == Reduction::kAdd ||
                           options.reduction == Reduction::kMul ||
                           options.reduction == Reduction::kMean);
  const bool reduces = options.reduction != Reduction::kNone;
  const bool are_times = reduces && PyDataType_ISDATETIME(to.data.dtype()) &&
                         PyArray_ISNOTSWAPPED(AsArray(to.data.array));
  std::optional<Input> ticks;
  if (are_times) {
    ticks.emplace(to.data.array, DataType::GetType<int64_t>()).zoned =
        to.data.zoned;
  }
  const Input& data = are_times ? *ticks : to.data;
  if (reduces && !are_times && TestedType(data.array) == nullptr) {
    Raise(PyExc_TypeError,
          absl::StrCat("a reduction needs bools, times or numbers of up to 64 "
                       "bits, in this machine's byte order, not ",
                       NameOf(data.dtype())));
  }
  Input indices = kBy == IndexedBy::kTuples ? Input::Coordinates(a[1])
                                            : Input::Indices(a[1]);
  Input updates = are_times ? TimeUpdates(a[2], data, options.reduction)
                  : reduces ? Input::Like(a[2], data, "updates")
                            : Assigned(a[2], data, "updates");
  to.Separate(indices);
  to.Separate(updates);
  std::optional<Input> weights, update_indices;
  if (kBy == IndexedBy::kAxis && !a[kReduce + 5].is_none()) {
    if (are_times) Raise(PyExc_TypeError, "times take no weights");
    to.Separate(weights.emplace(Input::Like(a[kReduce + 5], data, "weights")));
    options.weights = weights->view;
  }
  if (kBy == IndexedBy::kAxis && !a[kReduce + 6].is_none()) {
    to.Separate(update_indices.emplace(
        Input::Indices(a[kReduce + 6], "update_indices")));
    options.update_indices = update_indices->view;
  }
  OperatorCall call(0);
  Result result(call, data.dtype(), to.out, Result::kUpdated);
  Check(call.Run([&] {
    return internal::ScatterTo(call.context(), kBy, data.view, indices.view,
                               updates.view, axis, options, result, are_times);
  }));
  return result.Take();
}

nb::object PyMaskedScatter(const Arguments& a) {
  const Destination to(a, 3);
  const Input& data = to.data;
  Hits mask(a[1]);
  Input values = Assigned(a[2], data, "values");
  if (mask.x) to.Separate(*mask.x);
  to.Separate(values);
  OperatorCall call(mask.bytes());
  Result result(call, data.dtype(), to.out, Result::kUpdated);
  Check(call.RunScan([&] {
    return internal::MaskedScatterTo(call.context(), data.view, mask.mask(),
                                     values.view, result);
  }));
  return result.Take();
}

}  // namespace

ScatterMode ScatterModeNamed(std::string_view name) {
  static constexpr std::pair<std::string_view, ScatterMode> kChoices[] = {
      {"error", ScatterMode::kError},
      {"raise", ScatterMode::kError},
      {"clip", ScatterMode::kClip},
      {"wrap", ScatterMode::kWrap},
      {"drop", ScatterMode::kDrop}};
  return Choose("mode", name, kChoices);
}

void BindScatters(nb::module_& m) {
  Define<PyScatter<IndexedBy::kAxis>>(
      m,
      "scatter(data: _Input, indices: _Input, updates: _Input, axis: int = 0, "
      "*, reduce: _Reduce = 'none', mode: _ScatterMode = 'error', out: _Out = "
      "None, padding_index: int | None = None, include_self: bool = True, "
      "weights: _Input | None = None, update_indices: _Input | None = None) -> "
      "_Array",
      R"(A copy of `data` with data[indices] = updates along an axis; in place if `out` is `data`.

The result is that of a serial loop, and a call that fails changes nothing. With
`reduce` as "add" (or "sum"), "mul", "min", "max" or "mean", each update is
combined with what is there, as by numpy.add.at. Without `include_self`, only
the updates are combined. An index out of range raises IndexError,
unless `mode` is "clip", "wrap" or "drop". An index equal to `padding_index` is
dropped in any mode. The updates are broadcast, and cast to the data's dtype. A
value that the cast would change raises ValueError. `data` and `out` may be any
writable views, and no byte outside them is written.

`weights` has a factor for each index of a sum. With `update_indices`, the updates
are gather(updates, update_indices, axis), but they are never written out.)");
  Define<PyScatter<IndexedBy::kElements>>(
      m,
      "scatter_elements(data: _Input, indices: _Input, updates: _Input, axis: "
      "int = 0, *, reduce: _Reduce = 'none', mode: _ScatterMode = 'error', "
      "out: _Out = None, padding_index: int | None = None, include_self: bool "
      "= True) -> _Array",
      "scatter of one element for each index, as torch.scatter and ONNX's "
      "ScatterElements.");
  Define<PyScatter<IndexedBy::kTuples>>(
      m,
      "scatter_nd(data: _Input, indices: _Coordinates, updates: _Input, *, "
      "reduce: _Reduce = 'none', mode: _ScatterMode = 'error', out: _Out = "
      "None, padding_index: int | None = None, include_self: bool = True) -> "
      "_Array",
      "scatter to the coordinates in the last dimension of `indices`, as "
      "ONNX's ScatterND.\n\n`indices` may also be a tuple with an array for "
      "each dimension, as nonzero returns.");
  Define<PyMaskedScatter>(
      m,
      "masked_scatter(data: _Input, mask: _Input, values: _Input, *, out: _Out "
      "= None) -> _Array",
      R"(A copy of `data` with data[mask] = values; in place if `out` is `data`.

The mask covers the first dimensions. The values are broadcast to a row for each
hit, and cast to the data's dtype. A call that fails changes nothing.)");
}

}  // namespace pluck::python
