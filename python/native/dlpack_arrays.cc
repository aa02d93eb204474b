#include "pluck/python/native/dlpack_arrays.h"

#include "pluck/dispatch/pages.h"
#include "pluck/interop/dlpack.h"
#include "pluck/python/native/arrays.h"
#include "pluck/python/native/dtypes.h"
#include "pluck/python/native/function.h"
#include "pluck/python/native/into_python.h"

namespace pluck::python {
namespace {

bool IsWritable(uint64_t flags) {
  return (flags &
          (DLPACK_FLAG_BITMASK_READ_ONLY | DLPACK_FLAG_BITMASK_IS_COPIED)) == 0;
}

nb::object ArrayOver(const TensorView& view, nb::handle owner, bool writable) {
  return MakeArray(
      reinterpret_cast<PyArray_Descr*>(DtypeFor(view.type()).ptr()),
      view.shape().GetDims(), view.data(), owner,
      view.is_contiguous() ? nullptr : view.byte_strides().data(), writable);
}

// The capsule is not consumed, so its own destructor releases the tensor.
nb::object FromCapsule(const Arguments& arguments) {
  const nb::handle capsule = arguments[0];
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
  return ArrayOver(*view, capsule, IsWritable(flags));
}

// Not that of a base class: a subclass may keep its elements elsewhere, or
// refuse to export them.
const DLPackExchangeAPI* OwnExchangeApi(PyTypeObject* type) {
  static AttributeName attribute("__dlpack_c_exchange_api__");
  PyObject* const name = attribute.get();
  PyObject* const capsule =
      type->tp_dict == nullptr ? nullptr : PyDict_GetItem(type->tp_dict, name);
  if (capsule == nullptr ||
      PyCapsule_IsValid(capsule, "dlpack_exchange_api") == 0) {
    return nullptr;
  }
  const auto* const api = static_cast<const DLPackExchangeAPI*>(
      PyCapsule_GetPointer(capsule, "dlpack_exchange_api"));
  return api->header.version.major == DLPACK_MAJOR_VERSION ? api : nullptr;
}

// PyTorch leaves a pending negation out of what it exports.
bool IsNegated(nb::handle object) {
  static AttributeName attribute("is_neg");
  PyObject* const name = attribute.get();
  return PyObject_HasAttr(object.ptr(), name) != 0 &&
         !Own(IntoPython([&] {
            return PyObject_CallMethodNoArgs(object.ptr(), name);
          })).is(Py_False);
}

nb::object PyFromExchangeApi(const Arguments& arguments) {
  const nb::object array = FromExchangeApi(arguments[0], arguments.Flag(1));
  return array.is_valid() ? array : nb::none();
}

// Faulting in a fresh result by small pages takes longer than filling it. NumPy
// gives this advice for its own large arrays, but PyTorch does not.
nb::object AdviseHugePages(const Arguments& arguments) {
  const Input result = Input::Data(arguments[0]);
  internal::AdviseHugePages(const_cast<void*>(result.view.data()),
                            result.bytes());
  return nb::none();
}

}  // namespace

nb::object FromExchangeApi(nb::handle object, bool to_write) {
  const DLPackExchangeAPI* const api = OwnExchangeApi(Py_TYPE(object.ptr()));
  if (api == nullptr || IsNegated(object)) return {};
  DLManagedTensorVersioned* managed = nullptr;
  if (api->managed_tensor_from_py_object_no_sync(object.ptr(), &managed) != 0) {
    PyErr_Clear();  // __dlpack__ will say why.
    return {};
  }
  const nb::capsule owner(managed, [](void* held) noexcept {
    auto* const tensor = static_cast<DLManagedTensorVersioned*>(held);
    if (tensor->deleter != nullptr) tensor->deleter(tensor);
  });
  // A pending conjugation is left out too, and only __dlpack__ refuses it.
  if (managed->dl_tensor.dtype.code == kDLComplex) return {};
  const absl::StatusOr<TensorView> view = ViewFromDLPack(managed->dl_tensor);
  return view.ok()
             ? ArrayOver(*view, owner, to_write && IsWritable(managed->flags))
             : nb::object();
}

void BindDLPack(nb::module_& m) {
  Define<AdviseHugePages>(m, "_advise_huge_pages(array: _Array) -> None",
                          "Asks for huge pages inside a new, dense array.");
  Define<FromCapsule>(m, "_from_capsule(capsule: object) -> _Array",
                      "An array over what __dlpack__ returned.");
  Define<PyFromExchangeApi>(
      m,
      "_from_exchange_api(tensor: object, to_write: bool = False) -> _Array | "
      "None",
      "An array over the tensor, or None if it needs __dlpack__.");
}

}  // namespace pluck::python
