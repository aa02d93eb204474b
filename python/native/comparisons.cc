#include "pluck/python/native/comparisons.h"

#include <cmath>

#include "absl/strings/str_cat.h"
#include "pluck/python/native/dtypes.h"

namespace pluck::python {
namespace {

struct Operator {
  std::string_view symbol;
  CompareOp op;
  const char* ufunc;
};

const Operator& OperatorNamed(std::string_view symbol) {
  static constexpr Operator kOperators[] = {
      {">", CompareOp::kGreater, "greater"},
      {">=", CompareOp::kGreaterEqual, "greater_equal"},
      {"<", CompareOp::kLess, "less"},
      {"<=", CompareOp::kLessEqual, "less_equal"},
      {"==", CompareOp::kEqual, "equal"},
      {"!=", CompareOp::kNotEqual, "not_equal"}};
  for (const Operator& known : kOperators) {
    if (known.symbol == symbol) return known;
  }
  Raise(PyExc_ValueError,
        absl::StrCat("op must be one of == != < <= > >=, not '",
                     std::string(symbol), "'"));
}

Comparison WithInteger(CompareOp op, const nb::int_& value) {
  int64_t small = 0;
  uint64_t large = 0;
  if (nb::try_cast(value, small)) return {op, small};
  if (nb::try_cast(value, large)) return {op, large};
  return {op, value > nb::int_(0) ? INFINITY : -INFINITY};
}

bool IsIntegral(const nb::object& array) {
  return PyArray_ISINTEGER(AsArray(array)) || PyArray_ISBOOL(AsArray(array));
}

// A Python number takes the type of a float array beside it, and a Python float
// stays a double beside integers. For the common types this is that value,
// found several times faster than by asking the ufunc.
std::optional<double> RoundedBeside(const nb::object& x, PyObject* number) {
  const int type = PyArray_TYPE(AsArray(x));
  if (IsIntegral(x)) return PyFloat_AS_DOUBLE(number);
  if (type != NPY_FLOAT16 && type != NPY_FLOAT32 && type != NPY_FLOAT64) {
    return std::nullopt;
  }
  const nb::object rounded = MakeArray(PyArray_DESCR(AsArray(x)), {});
  PyArrayObject* const raw = AsArray(rounded);
  if (PyArray_SETITEM(raw, PyArray_BYTES(raw), number) != 0)
    throw nb::python_error();
  return PyFloat_AS_DOUBLE(Own(PyArray_GETITEM(raw, PyArray_BYTES(raw))).ptr());
}

// Nothing where NumPy compares in a type that pluck lacks.
std::optional<Comparison> WithNumber(const Operator& op, const nb::object& x,
                                     nb::handle value) {
  PyObject* const raw = value.ptr();
  if (PyFloat_CheckExact(raw) && PyArray_TYPE(AsArray(x)) == NPY_FLOAT32) {
    return Comparison(op.op, static_cast<float>(PyFloat_AS_DOUBLE(raw)));
  }
  if (PyLong_Check(raw) && IsIntegral(x))
    return WithInteger(op.op, nb::int_(value));
  const bool is_weak = PyFloat_CheckExact(raw) || PyLong_CheckExact(raw);
  if (is_weak) {
    if (const std::optional<double> rounded = RoundedBeside(x, raw)) {
      return Comparison(op.op, *rounded);
    }
  }
  const nb::object number = is_weak ? nb::borrow(value) : ToArray(value);
  if (!is_weak && IsIntegral(x) && IsIntegral(number))
    return WithInteger(op.op, nb::int_(number));

  // A Python number first takes the type that NumPy would give it beside x.
  const nb::object numpy = nb::module_::import_("numpy");
  const nb::object types = numpy.attr(op.ufunc).attr("resolve_dtypes")(
      nb::make_tuple(x.attr("dtype"),
                     is_weak ? nb::borrow(value.type()) : number.attr("dtype"),
                     nb::none()));
  const nb::object rounded = numpy.attr("asarray")(number, types[1]);
  if (TypeOf(PyArray_DESCR(AsArray(rounded))) == nullptr) return std::nullopt;
  return Comparison(op.op, nb::cast<double>(nb::float_(rounded)));
}

void CheckOrdered(const char* name, const nb::object& array) {
  PyArray_Descr* const dtype = PyArray_DESCR(AsArray(array));
  if (PyDataType_ISCOMPLEX(dtype) || PyDataType_ISFLEXIBLE(dtype) ||
      PyDataType_REFCHK(dtype) || dtype->kind == 'T') {
    Raise(PyExc_TypeError,
          absl::StrCat("cannot compare ", name, " of dtype ", NameOf(dtype)));
  }
}

}  // namespace

Test MakeTest(nb::handle x, std::string_view symbol, nb::handle value) {
  const Operator& op = OperatorNamed(symbol);
  nb::object array = InNativeOrder(ToArray(x));
  CheckOrdered("x", array);
  if (!PyFloat_CheckExact(value.ptr()) && !PyLong_Check(value.ptr())) {
    const nb::object number = ToArray(value);
    CheckOrdered("a value", number);
    if (PyArray_NDIM(AsArray(number)) != 0)
      Raise(PyExc_ValueError,
            absl::StrCat("value must be a scalar, not of shape ",
                         Text(number.attr("shape"))));
  }
  if (const MLDataType type = TypeOf(PyArray_DESCR(AsArray(array)))) {
    if (const std::optional<Comparison> comparison =
            WithNumber(op, array, value))
      return {Input(std::move(array), type), comparison};
  }
  return {
      Input::Mask(nb::module_::import_("numpy").attr(op.ufunc)(array, value))};
}

}  // namespace pluck::python
