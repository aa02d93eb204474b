#include "pluck/python/native/comparisons.h"

#include <cmath>

#include "absl/strings/str_cat.h"
#include "pluck/base/excerpt.h"
#include "pluck/python/native/into_python.h"

namespace pluck::python {
namespace {

CompareOp OperatorNamed(std::string_view symbol) {
  static constexpr std::pair<std::string_view, CompareOp> kOperators[] = {
      {">", CompareOp::kGreater}, {">=", CompareOp::kGreaterEqual},
      {"<", CompareOp::kLess},    {"<=", CompareOp::kLessEqual},
      {"==", CompareOp::kEqual},  {"!=", CompareOp::kNotEqual}};
  for (const auto& [known, op] : kOperators) {
    if (known == symbol) return op;
  }
  Raise(PyExc_ValueError,
        absl::StrCat("op must be one of == != < <= > >=, not '",
                     internal::Excerpt(symbol), "'"));
}

Comparison WithInteger(CompareOp op, nb::handle value) {
  int overflow = 0;
  const int64_t small = PyLong_AsLongLongAndOverflow(value.ptr(), &overflow);
  uint64_t large = 0;
  if (overflow == 0) return {op, small};
  if (nb::try_cast(value, large)) return {op, large};
  return {op, overflow > 0 ? INFINITY : -INFINITY};
}

// A Python number takes the type of a float array beside it, and a Python float
// stays a double beside integers. Nothing for other values and types.
std::optional<Comparison> WithPlainNumber(CompareOp op, nb::handle x,
                                          nb::handle value) {
  PyObject* const number = value.ptr();
  const bool is_float = PyFloat_CheckExact(number);
  const int type = PyArray_TYPE(AsArray(x));
  if (!is_float && !PyLong_CheckExact(number)) return std::nullopt;
  if (IsIntegral(x))
    return is_float ? Comparison(op, PyFloat_AS_DOUBLE(number))
                    : WithInteger(op, value);
  if (is_float && type == NPY_FLOAT32)
    return Comparison(op, static_cast<float>(PyFloat_AS_DOUBLE(number)));
  if (type != NPY_FLOAT16 && type != NPY_FLOAT32 && type != NPY_FLOAT64)
    return std::nullopt;
  const nb::object rounded = MakeArray(DtypeOf(x), {});
  PyArrayObject* const raw = AsArray(rounded);
  // It may warn of an overflow.
  if (IntoPython([&] {
        return PyArray_SETITEM(raw, PyArray_BYTES(raw), number);
      }) != 0)
    throw nb::python_error();
  return Comparison(
      op,
      PyFloat_AS_DOUBLE(Own(PyArray_GETITEM(raw, PyArray_BYTES(raw))).ptr()));
}

}  // namespace

Test MakeTest(nb::handle x, std::string_view symbol, nb::handle value) {
  const CompareOp op = OperatorNamed(symbol);
  nb::object array = PlainArray(x);
  if (const MLDataType type = TestedType(array)) {
    if (const std::optional<Comparison> comparison =
            WithPlainNumber(op, array, value))
      return {Input(std::move(array), type), comparison};
  }
  static PythonFunction as_test("pluck._scalars", "as_test");
  const nb::object parts =
      as_test(array.is_valid() ? array : x,
              nb::str(symbol.data(), symbol.size()), value);
  Test test = {Input::Of(parts[1]), std::nullopt, parts[0]};
  if (const nb::object number = parts[2]; !number.is_none()) {
    test.comparison = PyLong_Check(number.ptr())
                          ? WithInteger(op, number)
                          : Comparison(op, nb::cast<double>(number));
  }
  return test;
}

}  // namespace pluck::python
