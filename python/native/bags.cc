// gather_reduce, gather_dequantize, and what pluck/_quantized.py makes its
// tables with.

#include <optional>

#include "absl/strings/str_cat.h"
#include "pluck/kernels/internal/bags/ggml_types.h"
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

constexpr char kCapsuleName[] = "pluck.QuantizedTable";

// A capsule, and the shape. The Python class keeps the arrays alive.
nb::object Wrap(const absl::StatusOr<QuantizedTable>& table) {
  Check(table.status());
  const nb::capsule capsule(
      new QuantizedTable(*table), kCapsuleName,
      [](void* held) noexcept { delete static_cast<QuantizedTable*>(held); });
  return nb::make_tuple(capsule,
                        nb::make_tuple(table->shape()[0], table->shape()[1]));
}

// The capsule of a pluck.QuantizedTable. Otherwise an invalid object.
nb::object CapsuleOf(nb::handle object) {
  static AttributeName attribute("_pluck_table");
  PyObject* const name = attribute.get();
  if (PyArray_CheckExact(object.ptr()) ||
      PyObject_HasAttr(reinterpret_cast<PyObject*>(Py_TYPE(object.ptr())),
                       name) == 0)
    return {};
  return Own(PyObject_GetAttr(object.ptr(), name));
}

const QuantizedTable& TableIn(nb::handle capsule) {
  void* const table = PyCapsule_GetPointer(capsule.ptr(), kCapsuleName);
  if (table == nullptr) throw nb::python_error();
  return *static_cast<const QuantizedTable*>(table);
}

// The arrays of these four are plain, and in this machine's byte order.

nb::object FromBlocks(const Arguments& a) {
  const BlockFormat format = {a.Integer(3), a.Integer(4), a[5].is(Py_True),
                              a.IntegerOrNone(6)};
  const ZeroPoint zero_point = PyArray_Check(a[2].ptr())
                                   ? ZeroPoint(Input::Data(a[2]).view)
                                   : ZeroPoint(a.Integer(2));
  return Wrap(QuantizedTable::FromBlocks(
      Input::Data(a[0]).view, Input::Data(a[1]).view, zero_point, format));
}

nb::object FromFusedRows(const Arguments& a) {
  return Wrap(
      QuantizedTable::FromFusedRows(Input::Data(a[0]).view, a.Integer(1)));
}

nb::object FromTableBatchedRows(const Arguments& a) {
  return Wrap(QuantizedTable::FromTableBatchedRows(Input::Data(a[0]).view,
                                                   a.Integer(1), a.Integer(2)));
}

nb::object FromGgml(const Arguments& a) {
  const std::optional<int64_t> number =
      PyUnicode_Check(a[1].ptr()) ? internal::GgmlTypeNamed(a.String(1))
                                  : a.Integer(1);
  if (!number || *number != static_cast<int>(*number)) {
    Raise(PyExc_ValueError,
          absl::StrCat("ggml type ", Text(a[1]), " is not known"));
  }
  return Wrap(QuantizedTable::FromGgml(Input::Data(a[0]).view,
                                       static_cast<GgmlType>(*number)));
}

BagReduction ReductionNamed(std::string_view name) {
  static constexpr std::pair<std::string_view, BagReduction> kChoices[] = {
      {"sum", BagReduction::kSum},
      {"add", BagReduction::kSum},
      {"mean", BagReduction::kMean},
      {"min", BagReduction::kMin},
      {"max", BagReduction::kMax}};
  return Choose("reduce", name, kChoices);
}

// The dtype that was asked for, or if that is None, that of `fallback`.
nb::object ResultDtype(nb::handle given, MLDataType fallback) {
  static PythonFunction as_dtype("pluck._inputs", "as_dtype");
  return given.is_none() ? DtypeFor(fallback) : as_dtype(given);
}

bool IsFloatOf32BitsOrLess(MLDataType type) {
  return type == DataType::GetType<float>() ||
         type == DataType::GetType<Float16>() ||
         type == DataType::GetType<BFloat16>();
}

// Weights that the kernel would refuse are cast to the type of the totals.
Input WeightsFor(MLDataType data, nb::handle given) {
  Input weights = Input::Numbers(given);
  const MLDataType type = weights.view.type();
  const bool totals_float32 = IsFloatOf32BitsOrLess(data);
  if (type == data || (totals_float32 && IsFloatOf32BitsOrLess(type)))
    return weights;
  const PyArray_Descr* const dtype = weights.dtype();
  const bool is_integer =
      PyDataType_ISINTEGER(dtype) || PyDataType_ISBOOL(dtype);
  const bool is_float =
      PyDataType_ISFLOAT(dtype) || IsFloatOf32BitsOrLess(type);
  const bool totals_floats =
      totals_float32 || data == DataType::GetType<double>();
  if (!is_integer && !(is_float && totals_floats) && weights.view.size() != 0) {
    Raise(PyExc_TypeError,
          absl::StrCat("the weights must be ",
                       totals_floats ? "real numbers" : "integers",
                       " for this data, not ", NameOf(weights.dtype())));
  }
  const nb::object total =
      DtypeFor(totals_float32 ? DataType::GetType<float>() : data);
  // Only a list itself tells which of its numbers are integers.
  const bool is_listed =
      PyList_Check(given.ptr()) || PyTuple_Check(given.ptr());
  return Input::Like(is_listed ? given : weights.array,
                     Input::Of(MakeArray(AsDtype(total), {})), "weights");
}

const TensorView* ViewOrNull(const std::optional<Input>& input) {
  return input ? &input->view : nullptr;
}

// `data` is a TensorView or a QuantizedTable, whose elements have `type`.
template <typename Data>
nb::object Reduce(const Arguments& a, const Data& data, MLDataType type,
                  nb::handle picked) {
  GatherReduceOptions options;
  options.reduction = ReductionNamed(a.String(3));
  options.padding_index = a.IntegerOrNone(5);
  const nb::object dtype = ResultDtype(a[6], type);
  options.result_type = StorageOf(AsDtype(dtype));
  std::optional<Input> indices, offsets, weights;
  if (!picked.is_none()) indices = Input::Indices(picked);
  if (!a[2].is_none()) offsets = Input::Indices(a[2], "offsets");
  if (!a[4].is_none())
    options.weights = weights.emplace(WeightsFor(type, a[4])).view;
  const Out out(a, 7);
  OperatorCall call(0);
  Result result(call, AsDtype(dtype), out, Result::kExact);
  Check(call.Run([&] {
    return internal::GatherReduceTo(call.context(), data, ViewOrNull(indices),
                                    ViewOrNull(offsets), options, result);
  }));
  return result.Take();
}

nb::object PyGatherReduce(const Arguments& a) {
  if (const nb::object capsule = CapsuleOf(a[0]); capsule.is_valid())
    return Reduce(a, TableIn(capsule), DataType::GetType<float>(), a[1]);
  static PythonFunction for_bags("pluck._picks", "for_gather_reduce");
  const Picks picks(for_bags, a[0], a[1], a[5]);
  const Input data = Input::Numbers(picks.data);
  const MLDataType type = data.view.type();
  if (!IsFloatOf32BitsOrLess(type) && type != DataType::GetType<double>() &&
      type != DataType::GetType<int32_t>() &&
      type != DataType::GetType<int64_t>()) {
    Raise(PyExc_TypeError,
          absl::StrCat("the data must be float32, float16, bfloat16, float64, "
                       "int32, int64 or a QuantizedTable, not ",
                       NameOf(data.dtype())));
  }
  return Reduce(a, data.view, type, picks.indices);
}

nb::object PyGatherDequantize(const Arguments& a) {
  const nb::object capsule = CapsuleOf(a[0]);
  if (!capsule.is_valid()) {
    Raise(PyExc_TypeError, absl::StrCat("table must be a QuantizedTable, not ",
                                        Py_TYPE(a[0].ptr())->tp_name));
  }
  const QuantizedTable& table = TableIn(capsule);
  const nb::object dtype = ResultDtype(a[2], DataType::GetType<float>());
  const GatherDequantizeOptions options = {StorageOf(AsDtype(dtype)),
                                           IndexModeNamed(a.String(3)),
                                           a.IntegerOrNone(5)};
  const Input indices = Input::Indices(a[1]);
  const Out out(a, 4);
  OperatorCall call(indices.bytes());
  Result result(call, AsDtype(dtype), out, Result::kExact);
  Check(call.Run([&] {
    return internal::GatherDequantizeTo(call.context(), table, indices.view,
                                        options, result);
  }));
  return result.Take();
}

}  // namespace

void BindLookups(nb::module_& m) {
  Define<PyGatherReduce>(
      m,
      "gather_reduce(data: _Input | QuantizedTable, indices: _Input | None, "
      "offsets: _Input | None = None, *, reduce: Literal['sum', 'add', 'mean', "
      "'min', 'max'] = 'sum', weights: _Input | None = None, padding_index: "
      "int | None = None, dtype: _Dtype = None, out: _Out = None) -> _Array",
      R"(One row for each bag of rows of `data`, as torch's embedding_bag.

Bag i is indices[offsets[i]:offsets[i + 1]], so there is one more offset than
there are bags. Without offsets, the last dimension of the indices is the bag.
With `indices=None`, bags are ranges of the data's own rows. `reduce` is "sum"
(or "add"), "mean", "min" or "max", and an empty bag gives zeros. `weights` has a
factor for each index of a sum. Indices equal to `padding_index` are skipped.
`data` may be a QuantizedTable. Floats of up to 32 bits are totalled in float32,
and rounded once to `dtype`. int32 is totalled in int64, and a total that int32
cannot hold raises ValueError unless `dtype` is int64.)");
  Define<PyGatherDequantize>(
      m,
      "gather_dequantize(table: QuantizedTable, indices: _Input, *, dtype: "
      "_Dtype = None, mode: _Mode = 'error', out: _Out = None, padding_index: "
      "int | None = None) -> _Array",
      R"(The rows of a QuantizedTable at `indices`, as floats.

`dtype` is float32 (the default), float16 or bfloat16. `mode` is as in gather,
and "fill" gives zeros. So does an index equal to `padding_index`.)");
  Define<FromBlocks>(m,
                     "_table_from_blocks(codes: _Array, scales: _Array, "
                     "zero_point: int | _Array, bits: int, block_size: int, "
                     "signed: bool, width: int | None) -> _Table",
                     "The capsule and the shape of a table of codes with a "
                     "scale for each block.");
  Define<FromFusedRows>(
      m, "_table_from_fused_rows(rows: _Array, bits: int) -> _Table",
      "The capsule and the shape of a table of PyTorch's fused rows.");
  Define<FromTableBatchedRows>(
      m,
      "_table_from_table_batched_rows(rows: _Array, bits: int, width: int) -> "
      "_Table",
      "The capsule and the shape of a table of FBGEMM's table-batched rows.");
  Define<FromGgml>(m,
                   "_table_from_ggml(rows: _Array, type: str | int) -> _Table",
                   "The capsule and the shape of a table of GGML's blocks.");
}

}  // namespace pluck::python
