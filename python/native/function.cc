#include "pluck/python/native/function.h"

#include <exception>
#include <new>
#include <string>

#include "absl/strings/str_cat.h"
#include "nanobind/stl/string_view.h"

namespace pluck::python {
namespace {

template <typename... Words>
[[noreturn]] [[gnu::noinline]] void RaiseTypeError(const char* function,
                                                   const Words&... words) {
  Raise(PyExc_TypeError, absl::StrCat(function, "() ", words...));
}

}  // namespace

Signature::Signature(const char* function, size_t positional,
                     std::initializer_list<Parameter> parameters)
    : function_(function), positional_(positional) {
  if (parameters.size() > kMaxParameters)
    RaiseTypeError(function, "has too many parameters");
  for (const auto& [name, fallback] : parameters) {
    parameters_.push_back({Own(PyUnicode_InternFromString(name)), fallback});
  }
}

std::string Signature::ToString() const {
  std::string text = absl::StrCat(function_, "(");
  for (size_t i = 0; i < parameters_.size(); ++i) {
    const auto& [name, fallback] = parameters_[i];
    absl::StrAppend(&text, i == 0 ? "" : ", ", i == positional_ ? "*, " : "",
                    Text(name));
    if (fallback.is_valid())
      absl::StrAppend(&text, "=", nb::repr(fallback).c_str());
  }
  return text + ")";
}

size_t Signature::IndexOf(PyObject* keyword) const {
  for (size_t i = 0; i < parameters_.size(); ++i) {
    if (parameters_[i].name.ptr() == keyword) return i;
  }
  for (size_t i = 0; i < parameters_.size(); ++i) {
    if (parameters_[i].name.equal(nb::handle(keyword))) return i;
  }
  RaiseTypeError(function_, "got an unexpected keyword argument ",
                 nb::repr(keyword).c_str());
}

Arguments::Arguments(const Signature& signature, PyObject* const* given,
                     size_t positional, PyObject* keywords)
    : signature_(signature) {
  const char* const function = signature.function_;
  const auto& parameters = signature.parameters_;
  if (positional > signature.positional_) {
    RaiseTypeError(function, "takes at most ", signature.positional_,
                   " positional arguments, but got ", positional);
  }
  for (size_t i = 0; i < parameters.size(); ++i) {
    values_[i] = i < positional ? given[i] : parameters[i].fallback.ptr();
  }
  for (Py_ssize_t k = 0; keywords != nullptr && k < PyTuple_GET_SIZE(keywords);
       ++k) {
    const size_t i = signature.IndexOf(PyTuple_GET_ITEM(keywords, k));
    if (i < positional) {
      RaiseTypeError(function, "got two values for '", Text(parameters[i].name),
                     "'");
    }
    values_[i] = given[positional + k];
  }
  // Parameters with no default come first.
  for (size_t i = positional;
       i < parameters.size() && !parameters[i].fallback.is_valid(); ++i) {
    if (values_[i] == nullptr) {
      RaiseTypeError(function, "needs the argument '", Text(parameters[i].name),
                     "'");
    }
  }
}

int64_t Arguments::Integer(size_t i) const {
  int64_t value = 0;
  if (PyLong_CheckExact(values_[i])) {
    int overflow = 0;
    value = PyLong_AsLongLongAndOverflow(values_[i], &overflow);
    if (overflow == 0) return value;
  }
  if (!nb::try_cast((*this)[i], value))
    RaiseWrongType(i, "an integer of 64 bits");
  return value;
}

std::string_view Arguments::String(size_t i) const {
  std::string_view text;
  if (!nb::try_cast((*this)[i], text, /*convert=*/false))
    RaiseWrongType(i, "a string");
  return text;
}

void Arguments::RaiseWrongType(size_t i, const char* wanted) const {
  RaiseTypeError(signature_.function_, "needs ", wanted, " for '",
                 Text(signature_.parameters_[i].name), "', not this ",
                 Py_TYPE(values_[i])->tp_name);
}

PyObject* CallFunction(Function function, const Signature& signature,
                       PyObject* const* given, size_t positional,
                       PyObject* keywords) {
  try {
    return function(Arguments(signature, given, positional, keywords))
        .release()
        .ptr();
  } catch (nb::python_error& error) {
    error.restore();
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_RuntimeError, error.what());
  }
  return nullptr;
}

void AddFunction(nb::module_& m, const char* name, const Signature& signature,
                 Entry entry, const char* doc) {
  // Python keeps pointers to both for as long as it runs.
  const auto* const text =
      new std::string(absl::StrCat(signature.ToString(), "\n\n", doc));
  auto* const method = new PyMethodDef{
      name, reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(entry)),
      METH_FASTCALL | METH_KEYWORDS, text->c_str()};
  m.attr(name) = Own(
      PyCFunction_NewEx(method, m.ptr(), nb::object(m.attr("__name__")).ptr()));
}

}  // namespace pluck::python
