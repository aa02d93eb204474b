#include "pluck/python/native/arrays.h"

#include "absl/strings/str_cat.h"
#include "pluck/python/native/dlpack_arrays.h"
#include "pluck/python/native/dtypes.h"

namespace pluck::python {
namespace {

TensorView ViewOf(PyArrayObject* array, MLDataType type) {
  const auto rank = static_cast<size_t>(PyArray_NDIM(array));
  const absl::Span<const int64_t> dims(PyArray_DIMS(array), rank);
  if (PyArray_IS_C_CONTIGUOUS(array) && rank <= kMaxRank &&
      PyArray_DATA(array) != nullptr) {
    return {internal::Trusted(), type, PyArray_DATA(array), dims};
  }
  return {type, PyArray_DATA(array), dims, {PyArray_STRIDES(array), rank}};
}

}  // namespace

nb::object ConvertToArray(nb::handle object) {
  PyObject* const raw = object.ptr();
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
  if (is_plain) return Own(PyArray_FROM_O(raw));
  if (nb::object array = FromExchangeApi(object); array.is_valid())
    return array;
  return nb::hasattr(object, "__dlpack__") ? FromDLPack(object)
                                           : Own(PyArray_FROM_O(raw));
}

nb::object SwapBytes(const nb::object& array) {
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

}  // namespace pluck::python
