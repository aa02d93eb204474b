#include "pluck/python/native/hits.h"

#include "pluck/python/native/into_python.h"

namespace pluck::python {

namespace {

constexpr char kCapsuleName[] = "pluck.Scan";

}  // namespace

Hits::Hits(nb::handle mask) {
  static PythonFunction as_mask("pluck._inputs", "as_mask");
  nb::object input = PlainArray(mask);
  if (const MLDataType type = TestedType(input)) {
    x.emplace(std::move(input), type);
    return;
  }
  const nb::object parts = as_mask(mask);
  input = parts[0];
  valid = parts[1];
  if (PyArray_Check(input.ptr())) {
    x = Input::Of(std::move(input));
  } else {
    scan = &ScanIn(input);
    capsule = std::move(input);
  }
}

nb::object CapsuleOf(NonZeroScan scan) {
  return nb::capsule(
      new NonZeroScan(std::move(scan)), kCapsuleName,
      [](void* held) noexcept { delete static_cast<NonZeroScan*>(held); });
}

const NonZeroScan& ScanIn(nb::handle capsule) {
  void* const scan = PyCapsule_GetPointer(capsule.ptr(), kCapsuleName);
  if (scan == nullptr) throw nb::python_error();
  return *static_cast<const NonZeroScan*>(scan);
}

}  // namespace pluck::python
