#include "pluck/python/native/arrays.h"

#include "absl/strings/str_cat.h"
#include "pluck/dispatch/context.h"
#include "pluck/interop/dlpack.h"
#include "pluck/python/native/dtypes.h"

namespace pluck::python {
namespace {

static_assert(std::is_same_v<npy_intp, int64_t>);

// From this size on, results come from pluck's allocator, for its alignment and
// huge pages. NumPy's own is quicker for smaller ones.
constexpr int64_t kLargeResult = 16 << 10;

// An array over `data`, which `base` keeps alive; with no data, a new one.
nb::object MakeArray(PyArray_Descr* dtype, absl::Span<const int64_t> dims,
                     const void* data = nullptr, nb::handle base = {},
                     const int64_t* strides = nullptr, bool writable = true) {
  Py_INCREF(dtype);
  nb::object array = Own(PyArray_NewFromDescr(
      &PyArray_Type, dtype, static_cast<int>(dims.size()), dims.data(), strides,
      const_cast<void*>(data),
      data != nullptr && writable ? NPY_ARRAY_WRITEABLE : 0, nullptr));
  if (data != nullptr &&
      PyArray_SetBaseObject(AsArray(array), base.inc_ref().ptr()) != 0)
    throw nb::python_error();
  return array;
}

nb::object ExportDLPack(nb::handle object) {
  // PyTorch leaves a pending negation out of what it exports.
  const nb::object source = nb::hasattr(object, "resolve_neg")
                                ? object.attr("resolve_neg")()
                                : nb::borrow(object);
  try {
    return source.attr("__dlpack__")(
        nb::arg("max_version") =
            nb::make_tuple(DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION));
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_TypeError)) throw;
  }
  return source.attr("__dlpack__")();
}

// The capsule is not consumed, so its own destructor releases the tensor.
nb::object FromCapsule(const nb::object& capsule) {
  const DLTensor* tensor = nullptr;
  uint64_t flags = 0;
  if (PyCapsule_IsValid(capsule.ptr(), "dltensor") != 0) {
    tensor = &static_cast<DLManagedTensor*>(
                  PyCapsule_GetPointer(capsule.ptr(), "dltensor"))
                  ->dl_tensor;
  } else {
    const auto* managed = static_cast<DLManagedTensorVersioned*>(
        PyCapsule_GetPointer(capsule.ptr(), "dltensor_versioned"));
    if (managed == nullptr || managed->version.major != DLPACK_MAJOR_VERSION) {
      Raise(PyExc_TypeError,
            "__dlpack__ did not return a capsule of DLPack 0 or 1");
    }
    tensor = &managed->dl_tensor;
    flags = managed->flags;
  }
  const absl::StatusOr<TensorView> view = ViewFromDLPack(*tensor);
  if (!view.ok()) Raise(PyExc_TypeError, std::string(view.status().message()));
  return MakeArray(
      reinterpret_cast<PyArray_Descr*>(DtypeOf(view->type()).ptr()),
      view->shape().GetDims(), view->data(), capsule,
      view->is_contiguous() ? nullptr : view->byte_strides().data(),
      (flags &
       (DLPACK_FLAG_BITMASK_READ_ONLY | DLPACK_FLAG_BITMASK_IS_COPIED)) == 0);
}

nb::object FromDLPack(nb::handle object) {
  nb::object capsule;
  try {
    capsule = ExportDLPack(object);
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_Exception)) throw;
    // Some objects that cannot share their memory can still be converted.
    if (PyObject* array = PyArray_FROM_O(object.ptr())) {
      if (PyArray_TYPE(AsArray(array)) != NPY_OBJECT) return Own(array);
      Py_DECREF(array);
    }
    PyErr_Clear();
    Raise(PyExc_TypeError,
          absl::StrCat("cannot read the tensor: ", Text(error.value())));
  }
  return FromCapsule(capsule);
}

TensorView ViewOf(PyArrayObject* array, MLDataType type) {
  const auto rank = static_cast<size_t>(PyArray_NDIM(array));
  return {type,
          PyArray_DATA(array),
          TensorShape(PyArray_DIMS(array), rank),
          {PyArray_STRIDES(array), PyArray_IS_C_CONTIGUOUS(array) ? 0 : rank}};
}

nb::object CheckedOut(nb::handle out, PyArray_Descr* dtype) {
  const bool is_array = PyArray_Check(out.ptr());
  if (!is_array && !nb::hasattr(out, "__dlpack__")) {
    Raise(PyExc_TypeError, absl::StrCat("out must be an array, not ",
                                        Py_TYPE(out.ptr())->tp_name));
  }
  nb::object array = ToArray(out);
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

nb::object NewArray(PyArray_Descr* dtype, MLDataType type,
                    const TensorShape& shape) {
  const int64_t size = shape.Size();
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

Output Writing(nb::object array, MLDataType type) {
  PyArrayObject* const raw = AsArray(array);
  return {std::move(array),
          {type, PyArray_DATA(raw),
           TensorShape(PyArray_DIMS(raw), PyArray_NDIM(raw))}};
}

}  // namespace

nb::object ToArray(nb::handle object) {
  PyObject* const raw = object.ptr();
  if (PyArray_CheckExact(raw)) return nb::borrow(object);
  if (PyArray_Check(raw)) {
    if (nb::hasattr(object, "_mask") && nb::hasattr(object, "filled")) {
      Raise(
          PyExc_TypeError,
          "a masked array would lose its mask: pass its filled() or its data");
    }
    return nb::borrow(object);
  }
  const bool is_plain = PyLong_Check(raw) || PyList_CheckExact(raw) ||
                        PyArray_IsScalar(raw, Generic);
  return !is_plain && nb::hasattr(object, "__dlpack__")
             ? FromDLPack(object)
             : Own(PyArray_FROM_O(raw));
}

nb::object InNativeOrder(nb::object array) {
  if (PyArray_ISNOTSWAPPED(AsArray(array))) return array;
  return array.attr("astype")(array.attr("dtype").attr("newbyteorder")("="));
}

Input::Input(nb::object owner, MLDataType type)
    : array(std::move(owner)), view(ViewOf(AsArray(array), type)) {}

Input Input::Data(nb::handle object) {
  nb::object array = ToArray(object);
  const MLDataType type = StorageOf(PyArray_DESCR(AsArray(array)));
  return {std::move(array), type};
}

Input Input::Indices(nb::handle object) {
  nb::object array = ToArray(object);
  if (!PyArray_ISINTEGER(AsArray(array))) {
    // An empty list has no dtype of its own.
    if (PyArray_SIZE(AsArray(array)) != 0 ||
        (!PyList_Check(object.ptr()) && !PyTuple_Check(object.ptr()) &&
         !PyRange_Check(object.ptr()))) {
      Raise(PyExc_TypeError,
            absl::StrCat("indices must be integers of 8 to 64 bits, not ",
                         NameOf(PyArray_DESCR(AsArray(array)))));
    }
    array = array.attr("astype")("int64");
  }
  const MLDataType type = TypeOf(PyArray_DESCR(AsArray(array)));
  return {InNativeOrder(std::move(array)), type};
}

Input Input::Mask(nb::handle object) {
  nb::object array = ToArray(object);
  PyArray_Descr* const dtype = PyArray_DESCR(AsArray(array));
  if (const MLDataType type = TypeOf(dtype)) {
    // An integer is zero in either byte order.
    return {PyDataType_ISINTEGER(dtype) ? std::move(array)
                                        : InNativeOrder(std::move(array)),
            type};
  }
  if (StorageOf(dtype) != nullptr && PyDataType_HASFIELDS(dtype)) {
    Raise(PyExc_TypeError, absl::StrCat("the structured dtype ", NameOf(dtype),
                                        " has no zero to test for"));
  }
  return {array.attr("astype")("bool"), DataType::GetType<bool>()};
}

Output Output::Exact(nb::handle out, PyArray_Descr* dtype, MLDataType type,
                     const TensorShape& shape) {
  return Writing(
      out.is_none() ? NewArray(dtype, type, shape) : CheckedOut(out, dtype),
      type);
}

Output Output::InBuffer(nb::handle out, PyArray_Descr* dtype, MLDataType type,
                        const TensorShape& shape, const Input& input) {
  if (out.is_none()) return Exact(out, dtype, type, shape);
  const Output buffer = Writing(CheckedOut(out, dtype), type);
  if (buffer.view.shape().NumDimensions() != 1) {
    Raise(PyExc_ValueError,
          absl::StrCat("out must be a flat buffer, not of shape ",
                       buffer.view.shape()));
  }
  if (buffer.view.size() < Checked(shape.CheckedSize())) {
    Raise(PyExc_ValueError,
          absl::StrCat("out has room for ", buffer.view.size(),
                       " elements, but the result ", shape, " needs ",
                       shape.Size()));
  }
  if (input.view.Overlaps(buffer.view))
    Raise(PyExc_ValueError, "out overlaps an input");
  return Writing(
      MakeArray(dtype, shape.GetDims(), buffer.view.data(), buffer.array),
      type);
}

nb::object RowsOf(const Output& matrix) {
  PyArrayObject* const raw = AsArray(matrix.array);
  nb::object rows = Own(PyTuple_New(PyArray_DIM(raw, 0)));
  for (npy_intp k = 0; k < PyArray_DIM(raw, 0); ++k) {
    const char* const data =
        PyArray_BYTES(raw) + k * PyArray_DIM(raw, 1) * PyArray_ITEMSIZE(raw);
    nb::object row = MakeArray(PyArray_DESCR(raw), {PyArray_DIMS(raw) + 1, 1},
                               data, matrix.array);
    PyTuple_SET_ITEM(rows.ptr(), k, row.release().ptr());
  }
  return rows;
}

}  // namespace pluck::python
