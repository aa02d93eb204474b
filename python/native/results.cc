#include "pluck/python/native/results.h"

#include <cstdint>

#include "absl/strings/str_cat.h"
#include "pluck/base/status.h"
#include "pluck/dispatch/context.h"
#include "pluck/python/native/arrays.h"
#include "pluck/python/native/dlpack_arrays.h"
#include "pluck/python/native/dtypes.h"

namespace pluck::python {
namespace {

// From this size on, results come from pluck's allocator, for its alignment and
// huge pages. NumPy's own is quicker for smaller ones.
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

nb::object CheckedOut(nb::handle out, PyArray_Descr* dtype) {
  const bool is_array = PyArray_Check(out.ptr());
  if (!is_array && !nb::hasattr(out, "__dlpack__")) {
    Raise(PyExc_TypeError, absl::StrCat("out must be an array, not ",
                                        Py_TYPE(out.ptr())->tp_name));
  }
  if (!is_array && IsNegated(out))
    Raise(PyExc_ValueError, "out has a pending negation; use resolve_neg()");
  nb::object array =
      is_array ? ToArray(out) : FromExchangeApi(out, /*to_write=*/true);
  if (!array.is_valid()) array = FromDLPack(out);
  PyArrayObject* const raw = AsArray(array);
  if (PyArray_EquivTypes(PyArray_DESCR(raw), dtype) == 0) {
    Raise(PyExc_TypeError, absl::StrCat("out must have dtype ", NameOf(dtype),
                                        ", not ", NameOf(PyArray_DESCR(raw))));
  }
  const bool is_copy =
      !is_array && PyArray_BASE(raw) == nullptr && PyArray_SIZE(raw) != 0;
  if (!PyArray_ISWRITEABLE(raw) || is_copy)
    Raise(PyExc_ValueError, "out is read-only");
  if (!PyArray_IS_C_CONTIGUOUS(raw))
    Raise(PyExc_ValueError, "out must be C-contiguous");
  return array;
}

}  // namespace

absl::StatusOr<void*> Result::Provide(MLDataType type,
                                      const TensorShape& shape) try {
  call_.HoldGil();
  const int64_t size = shape.Size();
  if (out_.is_none()) {
    array_ = NewArray(dtype_, type, shape, size);
  } else {
    PLUCK_RETURN_IF_ERROR(UseOut(type, shape));
  }
  void* const data = PyArray_DATA(AsArray(array_));
  call_.ReleaseIfLong(size * static_cast<int64_t>(type->Size()));
  return data;
} catch (nb::python_error& error) {
  // The operator ends as for any error, and Check() then raises this one.
  absl::Status status = absl::InvalidArgumentError(Text(error.value()));
  error.restore();
  return status;
}

absl::Status Result::UseOut(MLDataType type, const TensorShape& shape) {
  array_ = CheckedOut(out_, dtype_);
  PyArrayObject* const raw = AsArray(array_);
  const MutableTensorView out(
      type, PyArray_DATA(raw),
      TensorShape(PyArray_DIMS(raw), PyArray_NDIM(raw)));
  if (kind_ == kBuffer) {
    if (out.shape().NumDimensions() != 1) {
      return internal::Invalid("out must be a flat buffer, not of shape ",
                               out.shape());
    }
    PLUCK_ASSIGN_OR_RETURN(const int64_t size, shape.CheckedSize());
    if (out.size() < size) {
      return internal::Invalid("out has room for ", out.size(),
                               " elements, but the result ", shape, " needs ",
                               size);
    }
    array_ = MakeArray(dtype_, shape.GetDims(), out.data(), array_);
  }
  if (kind_ == kExact) {
    return internal::GivenTensor(out, inputs_).Provide(type, shape).status();
  }
  // No part of the buffer may overlap what is tested. Of the data, only the
  // part that is written matters.
  if (inputs_[0]->Overlaps(out))
    return internal::Invalid("out overlaps an input");
  const MutableTensorView written(type, out.data(), shape);
  return internal::GivenTensor(written, inputs_).Provide(type, shape).status();
}

nb::object RowsOf(const nb::object& matrix) {
  PyArrayObject* const raw = AsArray(matrix);
  nb::object rows = Own(PyTuple_New(PyArray_DIM(raw, 0)));
  for (npy_intp k = 0; k < PyArray_DIM(raw, 0); ++k) {
    const char* const data =
        PyArray_BYTES(raw) + k * PyArray_DIM(raw, 1) * PyArray_ITEMSIZE(raw);
    nb::object row =
        MakeArray(PyArray_DESCR(raw), {PyArray_DIMS(raw) + 1, 1}, data, matrix);
    PyTuple_SET_ITEM(rows.ptr(), k, row.release().ptr());
  }
  return rows;
}

}  // namespace pluck::python
