#include "pluck/python/native/comparisons.h"

#include <cmath>
#include <optional>
#include <variant>

#include "absl/strings/str_cat.h"
#include "pluck/base/excerpt.h"
#include "pluck/python/native/into_python.h"

namespace pluck::python {
namespace {

using Number = std::variant<int64_t, uint64_t, float, double>;

// Nothing for the two tests that are not against one number.
std::optional<CompareOp> OperatorNamed(std::string_view symbol) {
  static constexpr std::pair<std::string_view, CompareOp> kOperators[] = {
      {">", CompareOp::kGreater}, {">=", CompareOp::kGreaterEqual},
      {"<", CompareOp::kLess},    {"<=", CompareOp::kLessEqual},
      {"==", CompareOp::kEqual},  {"!=", CompareOp::kNotEqual}};
  for (const auto& [known, op] : kOperators) {
    if (known == symbol) return op;
  }
  if (symbol == "between" || symbol == "isnan") return std::nullopt;
  Raise(PyExc_ValueError,
        absl::StrCat("op must be one of == != < <= > >= between isnan, not '",
                     internal::Excerpt(symbol), "'"));
}

Comparison Against(CompareOp op, const Number& number) {
  return std::visit([&](auto value) { return Comparison(op, value); }, number);
}

Comparison Between(const Number& low, const Number& high) {
  return std::visit([](auto a, auto b) { return Comparison::Between(a, b); },
                    low, high);
}

// Of a Python int or float.
Number NumberOf(nb::handle value) {
  if (!PyLong_Check(value.ptr())) return nb::cast<double>(value);
  int overflow = 0;
  const int64_t small = PyLong_AsLongLongAndOverflow(value.ptr(), &overflow);
  uint64_t large = 0;
  if (overflow == 0) return small;
  if (nb::try_cast(value, large)) return large;
  return overflow > 0 ? INFINITY : -INFINITY;
}

// A Python number takes the type of a float array beside it, and a Python float
// stays a double beside integers. Nothing for other values and types.
std::optional<Number> PlainNumber(nb::handle x, nb::handle value) {
  PyObject* const number = value.ptr();
  const bool is_float = PyFloat_CheckExact(number);
  const int type = PyArray_TYPE(AsArray(x));
  if (!is_float && !PyLong_CheckExact(number)) return std::nullopt;
  if (IsIntegral(x) || (is_float && type == NPY_FLOAT64))
    return NumberOf(value);
  if (is_float && type == NPY_FLOAT32)
    return static_cast<float>(PyFloat_AS_DOUBLE(number));
  if (type != NPY_FLOAT16 && type != NPY_FLOAT32 && type != NPY_FLOAT64)
    return std::nullopt;
  const nb::object rounded = MakeArray(DtypeOf(x), {});
  PyArrayObject* const raw = AsArray(rounded);
  // It may warn of an overflow.
  if (IntoPython([&] {
        return PyArray_SETITEM(raw, PyArray_BYTES(raw), number);
      }) != 0)
    throw nb::python_error();
  return PyFloat_AS_DOUBLE(Own(PyArray_GETITEM(raw, PyArray_BYTES(raw))).ptr());
}

// Nothing unless its numbers are plain.
std::optional<Comparison> PlainComparison(nb::handle x, std::string_view symbol,
                                          std::optional<CompareOp> op,
                                          nb::handle value) {
  if (op) {
    const std::optional<Number> number = PlainNumber(x, value);
    return number ? std::optional(Against(*op, *number)) : std::nullopt;
  }
  if (symbol == "isnan") {
    return value.is_none() && !PyArray_ISCOMPLEX(AsArray(x))
               ? std::optional(Comparison::IsNaN())
               : std::nullopt;
  }
  if (!PyTuple_CheckExact(value.ptr()) || PyTuple_GET_SIZE(value.ptr()) != 2)
    return std::nullopt;
  const std::optional<Number> low =
      PlainNumber(x, PyTuple_GET_ITEM(value.ptr(), 0));
  const std::optional<Number> high =
      PlainNumber(x, PyTuple_GET_ITEM(value.ptr(), 1));
  return low && high ? std::optional(Between(*low, *high)) : std::nullopt;
}

}  // namespace

Hits HitsWhere(nb::handle x, std::string_view symbol, nb::handle value) {
  const std::optional<CompareOp> op = OperatorNamed(symbol);
  nb::object array = PlainArray(x);
  if (const MLDataType type = TestedType(array)) {
    if (const std::optional<Comparison> comparison =
            PlainComparison(array, symbol, op, value))
      return Hits(std::move(array), type, comparison);
  }
  static PythonFunction as_test("pluck._scalars", "as_test");
  const nb::object parts =
      as_test(array.is_valid() ? array : x,
              nb::str(symbol.data(), symbol.size()), value);
  std::optional<Comparison> comparison;
  if (const nb::object numbers = parts[2]; !numbers.is_none()) {
    comparison = op ? Against(*op, NumberOf(numbers[0]))
                 : symbol == "isnan"
                     ? Comparison::IsNaN()
                     : Between(NumberOf(numbers[0]), NumberOf(numbers[1]));
  }
  const nb::object tested = parts[1];
  Hits hits(tested, StorageOf(DtypeOf(tested)), comparison);
  hits.values = parts[0];
  hits.valid = parts[3];
  return hits;
}

}  // namespace pluck::python
