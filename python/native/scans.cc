// The functions that return a pluck.Scan.

#include "pluck/kernels/scans.h"

#include "pluck/kernels/where.h"
#include "pluck/python/native/arrow_stream.h"
#include "pluck/python/native/comparisons.h"
#include "pluck/python/native/function.h"
#include "pluck/python/native/hits.h"
#include "pluck/python/native/into_python.h"
#include "pluck/python/native/operator_call.h"
#include "pluck/python/native/operators.h"

namespace pluck::python {

namespace {

// `valid` is as in Hits.
nb::object Wrap(const nb::object& capsule, nb::handle valid = {}) {
  static PythonFunction wrap("pluck._scans", "wrap");
  const NonZeroScan& scan = ScanIn(capsule);
  return wrap(capsule, nb::int_(scan.count()), TupleOf(scan.shape()),
              valid.is_valid() ? valid : nb::handle(Py_None));
}

// make(context) reads this many bytes, and returns a scan.
template <typename Make>
nb::object Run(int64_t bytes, const Make& make, nb::handle valid = {}) {
  OperatorCall call(bytes);
  return Wrap(
      CapsuleOf(Checked(call.RunScan([&] { return make(call.context()); }))),
      valid);
}

nb::object Scan(const Hits& hits) {
  if (hits.scan != nullptr) return Wrap(hits.capsule, hits.valid);
  const auto make = [&](const Context& context) {
    return hits.comparison ? ScanWhere(context, *hits.view(), *hits.comparison)
                           : ScanNonZero(context, *hits.view());
  };
  return Run(hits.bytes(), make, hits.valid);
}

nb::object PyScanNonZero(const Arguments& a) { return Scan(Hits(a[0])); }

nb::object PyScanWhere(const Arguments& a) {
  return Scan(HitsWhere(a[0], a.String(1), a[2]));
}

nb::object PyScanBits(const Arguments& a) {
  static PythonFunction as_bytes("pluck._inputs", "as_bytes");
  const int64_t length = a.Integer(1), offset = a.Integer(2);
  const Input bytes = Input::Of(as_bytes(a[0]));
  return Run(length / 8, [&](const Context& context) {
    return ScanBits(context, *bytes.view.As<uint8_t>(), length, offset);
  });
}

template <auto kOperator>
nb::object Combine(const Arguments& a) {
  const NonZeroScan &left = ScanIn(a[0]), &right = ScanIn(a[1]);
  return Run(left.shape().Size() / 8, [&](const Context& context) {
    return kOperator(context, left, right);
  });
}

nb::object Invert(const Arguments& a) {
  const NonZeroScan& scan = ScanIn(a[0]);
  return Run(scan.shape().Size() / 8,
             [&](const Context& context) { return ScanNot(context, scan); });
}

nb::object FromArrowStream(const Arguments& a) {
  const OperatorCall call(0);
  return Wrap(CapsuleOf(Checked(ScanArrowStream(call.context(), a[0]))));
}

}  // namespace

void BindScans(nb::module_& m) {
  Define<PyScanNonZero>(m, "scan_nonzero(x: _Input) -> Scan",
                        "A Scan of the elements that are not zero.");
  Define<PyScanWhere>(
      m, "scan_where(x: _Input, op: _Op, value: _Value = None) -> Scan",
      "A Scan of `x op value`, as in find_where.");
  Define<PyScanBits>(
      m, "scan_bits(buffer: object, length: int, offset: int = 0) -> Scan",
      R"(A Scan of `length` packed bits, from bit `offset` of a bytes-like object.

The lowest bit of a byte comes first, as in Arrow, and as numpy.packbits gives
them with bitorder="little". The scan keeps its own copy.)");
  Define<Combine<ScanAnd>>(
      m, "_scan_and(a: object, b: object) -> Scan",
      "The Scan of `a & b`, from the capsules of two scans.");
  Define<Combine<ScanOr>>(
      m, "_scan_or(a: object, b: object) -> Scan",
      "The Scan of `a | b`, from the capsules of two scans.");
  Define<Invert>(m, "_scan_not(a: object) -> Scan",
                 "The Scan of `~a`, from the capsule of a scan.");
  Define<FromArrowStream>(
      m, "_scan_arrow_stream(stream: object) -> Scan",
      "The Scan of an Arrow stream that has one chunk of bools.");
}

}  // namespace pluck::python
