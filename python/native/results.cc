#include "pluck/python/native/results.h"

#include <algorithm>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "pluck/base/status.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/internal/layout/checks.h"
#include "pluck/python/native/arrays.h"
#include "pluck/python/native/dlpack_arrays.h"
#include "pluck/python/native/dtypes.h"
#include "pluck/python/native/into_python.h"
#include "pluck/python/native/lists.h"

namespace pluck::python {
namespace {

// From this size on, results come from pluck's allocator, for its alignment and
// spare blocks. NumPy's own is quicker for smaller ones.
constexpr int64_t kLargeResult = 256 << 10;

nb::object NewArray(PyArray_Descr* dtype, MLDataType type,
                    const TensorShape& shape, int64_t size) {
  if (size >= 0 && size < kLargeResult &&
      size * static_cast<int64_t>(type->Size()) < kLargeResult) {
    return MakeArray(dtype, shape.GetDims());
  }
  auto* const tensor =
      new Tensor(Checked(AllocateTensor(Context(), type, shape)));
  const nb::capsule owner(
      tensor, [](void* held) noexcept { delete static_cast<Tensor*>(held); });
  return MakeArray(dtype, shape.GetDims(), tensor->data(), owner);
}

MutableTensorView ViewOf(nb::handle out, MLDataType type) {
  PyArrayObject* const raw = AsArray(out);
  const size_t rank = PyArray_NDIM(raw);
  return {type,
          PyArray_DATA(raw),
          TensorShape(PyArray_DIMS(raw), rank),
          {PyArray_STRIDES(raw), PyArray_IS_C_CONTIGUOUS(raw) ? 0 : rank}};
}

}  // namespace

void Out::Accept(const Arguments& arguments, nb::handle given) {
  static PythonFunction check_out("pluck._tensors", "check_out");
  static PythonFunction as_out("pluck._inputs", "as_out");
  if (PyArray_CheckExact(given.ptr())) {
    array = nb::borrow(given);
    return;
  }
  tensor = given;
  // Python would take longer to find that a plain list holds no tensor.
  nb::list inputs;
  const nb::tuple all = arguments.AsTuple();
  for (const nb::handle argument : all) {
    if (!IsPlainList(argument)) inputs.append(argument);
  }
  const nb::object plain = check_out(given, nb::tuple(inputs));
  array = FromExchangeApi(plain, /*to_write=*/true);
  if (!array.is_valid()) array = as_out(plain);
}

std::pair<Out, Out> PairOfOuts(const Arguments& arguments, size_t i,
                               const char* roles) {
  PyObject* const pair = arguments[i].ptr();
  if (pair == Py_None) return {};
  if (!PyTuple_Check(pair) || PyTuple_GET_SIZE(pair) != 2)
    Raise(PyExc_TypeError, absl::StrCat("out must be a tuple of ", roles));
  const Out first(arguments, nb::handle(PyTuple_GET_ITEM(pair, 0)));
  const Out second(arguments, nb::handle(PyTuple_GET_ITEM(pair, 1)));
  if (first.array.is_valid() && second.array.is_valid() &&
      Input::Of(first.array).view.Overlaps(Input::Of(second.array).view)) {
    Raise(PyExc_ValueError, absl::StrCat("in out, the ", roles, " overlap"));
  }
  return {first, second};
}

void Result::MarkWritten() {
  static PythonFunction mark_written("pluck._tensors", "mark_written");
  mark_written(std::exchange(tensor_, nb::handle()));
}

void Result::CopyToOut() {
  if (IntoPython([&] {
        return PyArray_CopyInto(AsArray(array_), AsArray(stand_in_));
      }) != 0) {
    throw nb::python_error();
  }
}

void Result::AcceptOut(const Out& out) {
  out_ = out.array;
  tensor_ = out.tensor;
  PyArrayObject* const raw = AsArray(out_);
  if (PyArray_EquivTypes(PyArray_DESCR(raw), dtype_) == 0) {
    Raise(PyExc_TypeError, absl::StrCat("out must have dtype ", NameOf(dtype_),
                                        ", not ", NameOf(PyArray_DESCR(raw))));
  }
  if (!PyArray_ISWRITEABLE(raw)) Raise(PyExc_ValueError, "out is read-only");
}

absl::StatusOr<void*> Result::Provide(MLDataType type, const TensorShape& shape,
                                      internal::Operands& operands) try {
  call_.HoldGil();
  const int64_t size = shape.Size();
  if (!out_.is_valid()) {
    array_ = NewArray(dtype_, type, shape, size);
  } else {
    PLUCK_RETURN_IF_ERROR(UseOut(type, shape, operands));
    // Only a scatter leaves `out` as it was if it fails from here on.
    if (tensor_.is_valid() && kind_ != kUpdated) MarkWritten();
  }
  void* const data =
      PyArray_DATA(AsArray(stand_in_.is_valid() ? stand_in_ : array_));
  if (!written_ || !operands.IsInPlace(*written_))
    call_.ReleaseIfLong(size * static_cast<int64_t>(type->Size()));
  return data;
} catch (nb::python_error& error) {
  // The operator ends as for any error, and Check() then raises this one.
  absl::Status status = absl::InvalidArgumentError(Text(error.value()));
  error.restore();
  return status;
}

void Result::ExpectWork(int64_t elements) {
  // Each is read and written, and most have an index. Any more are as long.
  constexpr int64_t kMany = 1 << 20;
  call_.ReleaseIfLong(std::min(elements, kMany) *
                      (2 * PyDataType_ELSIZE(dtype_) + 8));
}

absl::Status Result::UseOut(MLDataType type, const TensorShape& shape,
                            internal::Operands& operands) {
  const MutableTensorView& out = written_.emplace(ViewOf(out_, type));
  array_ = out_;
  if (kind_ == kBuffer && out.shape().NumDimensions() == 1) {
    PLUCK_ASSIGN_OR_RETURN(const int64_t size, shape.CheckedSize());
    if (out.size() < size) {
      return internal::Invalid("out has room for ", out.size(),
                               " elements, but the result ", shape, " needs ",
                               size);
    }
    int64_t strides[kMaxRank];
    const size_t strided =
        out.is_contiguous() || size == 0 ? 0 : shape.NumDimensions();
    for (size_t i = 0; i < strided; ++i)
      strides[i] = out.byte_strides()[0] * shape.SizeFromDimension(i + 1);
    array_ = MakeArray(dtype_, shape.GetDims(), out.data(), out_,
                       strided != 0 ? strides : nullptr);
    written_ = ViewOf(array_, type);
  }
  PLUCK_RETURN_IF_ERROR(internal::CheckOutput(out, type, shape));
  absl::Status status = operands.AddOutput(out);
  if (!status.ok() && !out.view().OverlapsItself()) {
    stand_in_ = NewArray(dtype_, type, shape, out.size());
    written_.reset();
    return absl::OkStatus();
  }
  if (!out.is_contiguous()) strided_ = &out.view();
  return status;
}

ElementType IndexTypeNamed(nb::handle dtype, const char* role) {
  if (dtype.is_none()) return ElementType::kInt64;
  static PythonFunction as_dtype("numpy", "dtype");
  const nb::object given = as_dtype(dtype);
  for (const ElementType type : {ElementType::kInt64, ElementType::kInt32}) {
    if (given.equal(IndexDtype(type))) return type;
  }
  Raise(PyExc_TypeError,
        absl::StrCat(role, " are int64 or int32, not ", Text(given)));
}

nb::object RowsOf(const nb::object& matrix) {
  PyArrayObject* const raw = AsArray(matrix);
  nb::object rows = Own(PyTuple_New(PyArray_DIM(raw, 0)));
  for (npy_intp k = 0; k < PyArray_DIM(raw, 0); ++k) {
    const char* const data = PyArray_BYTES(raw) + k * PyArray_STRIDE(raw, 0);
    nb::object row = MakeArray(PyArray_DESCR(raw), {PyArray_DIMS(raw) + 1, 1},
                               data, matrix, PyArray_STRIDES(raw) + 1);
    PyTuple_SET_ITEM(rows.ptr(), k, row.release().ptr());
  }
  return rows;
}

}  // namespace pluck::python
