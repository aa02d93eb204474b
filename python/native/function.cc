#include "pluck/python/native/function.h"

#include <algorithm>
#include <exception>
#include <new>
#include <numeric>
#include <string>

#include "absl/strings/str_cat.h"
#include "nanobind/stl/string_view.h"
#include "nanobind/stl/vector.h"
#include "pluck/python/native/exit_gate.h"
#include "pluck/python/native/into_python.h"

namespace pluck::python {
namespace {

template <typename... Words>
[[noreturn]] [[gnu::noinline]] void RaiseTypeError(const char* function,
                                                   const Words&... words) {
  Raise(PyExc_TypeError, absl::StrCat(function, "() ", words...));
}

// The position of the first of `characters` that is outside square brackets, or
// else the size of `text`.
size_t FindOutsideBrackets(std::string_view text, std::string_view characters) {
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    depth += (text[i] == '[') - (text[i] == ']');
    if (depth == 0 && characters.find(text[i]) != characters.npos) return i;
  }
  return text.size();
}

std::string_view WithoutLeadingSpaces(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(' '), text.size()));
}

// Returns a reference that is never released.
PyObject* Interned(std::string_view text) {
  return Own(PyUnicode_InternFromString(std::string(text).c_str()))
      .release()
      .ptr();
}

// The value of a default, as a reference that is never released. A string is
// interned, so that a caller who spells it out passes the same object.
PyObject* ParseDefault(std::string_view text) {
  if (text == "None") return nb::none().release().ptr();
  if (text == "False" || text == "True") return PyBool_FromLong(text == "True");
  if (text.size() >= 2 && text.front() == '\'' && text.back() == '\'')
    return Interned(text.substr(1, text.size() - 2));
  return Own(PyLong_FromString(std::string(text).c_str(), nullptr, 10))
      .release()
      .ptr();
}

}  // namespace

Signature::Signature(std::string_view declaration)
    : function_(PyUnicode_AsUTF8(
          Interned(declaration.substr(0, declaration.find('('))))) {
  std::string_view rest = declaration.substr(declaration.find('(') + 1);
  rest = rest.substr(0, FindOutsideBrackets(rest, ")"));
  bool keyword_only = false;
  while (!rest.empty()) {
    const size_t end = FindOutsideBrackets(rest, ",");
    if (rest.substr(0, end) == "*") {
      keyword_only = true;
    } else {
      AddParameter(rest.substr(0, end));
      if (!keyword_only) ++positional_;
    }
    rest = WithoutLeadingSpaces(rest.substr(std::min(end + 1, rest.size())));
  }
}

void Signature::AddParameter(std::string_view text) {
  if (count_ == kMaxParameters)
    RaiseTypeError(function_, "has too many parameters");
  const size_t i = count_++;
  names_[i] = Interned(text.substr(0, text.find_first_of(":= ")));
  const size_t equals = FindOutsideBrackets(text, "=");
  if (equals == text.size()) {
    if (required_++ != i)
      RaiseTypeError(function_, "has a required parameter after a default");
    return;
  }
  fallbacks_[i] = ParseDefault(WithoutLeadingSpaces(text.substr(equals + 1)));
  if (PyLong_Check(fallbacks_[i])) {
    integers_[i] = PyLong_AsLongLong(fallbacks_[i]);
  } else if (PyUnicode_Check(fallbacks_[i])) {
    strings_[i] = nb::cast<std::string_view>(nb::handle(fallbacks_[i]));
  }
}

std::string Signature::ToString() const {
  std::string text = absl::StrCat(function_, "(");
  for (size_t i = 0; i < count_; ++i) {
    absl::StrAppend(&text, i == 0 ? "" : ", ", i == positional_ ? "*, " : "",
                    Text(names_[i]));
    if (i >= required_)
      absl::StrAppend(&text, "=", nb::repr(fallbacks_[i]).c_str());
  }
  return text + ")";
}

size_t Signature::IndexOf(PyObject* keyword, size_t likely_from) const {
  for (size_t i = likely_from; i < count_; ++i) {
    if (names_[i] == keyword) return i;
  }
  for (size_t i = 0; i < count_; ++i) {
    if (nb::handle(names_[i]).equal(nb::handle(keyword))) return i;
  }
  RaiseTypeError(function_, "got an unexpected keyword argument ",
                 nb::repr(keyword).c_str());
}

Arguments::Arguments(const Signature& signature, PyObject* const* given,
                     size_t positional, PyObject* keywords)
    : signature_(signature), values_(signature.fallbacks_) {
  if (positional > signature.positional_) {
    RaiseTypeError(signature.function_, "takes at most ", signature.positional_,
                   " positional arguments, but got ", positional);
  }
  // A constant bound keeps the compiler from calling memcpy for a few words.
  for (size_t i = 0; i < Signature::kMaxParameters && i < positional; ++i)
    values_[i] = given[i];
  if (keywords != nullptr) BindKeywords(given, positional, keywords);
  for (size_t i = positional; i < signature.required_; ++i) {
    if (values_[i] == nullptr) {
      RaiseTypeError(signature.function_, "needs the argument '",
                     Text(signature.names_[i]), "'");
    }
  }
}

void Arguments::BindKeywords(PyObject* const* given, size_t positional,
                             PyObject* keywords) {
  for (Py_ssize_t k = 0; k < PyTuple_GET_SIZE(keywords); ++k) {
    const size_t i =
        signature_.IndexOf(PyTuple_GET_ITEM(keywords, k), positional);
    if (i < positional) {
      RaiseTypeError(signature_.function_, "got two values for '",
                     Text(signature_.names_[i]), "'");
    }
    values_[i] = given[positional + k];
  }
}

nb::tuple Arguments::AsTuple() const {
  nb::list all;
  for (size_t i = 0; i < signature_.count_; ++i) all.append((*this)[i]);
  return nb::tuple(all);
}

int64_t Arguments::ConvertInteger(size_t i) const {
  int64_t value = 0;
  if (PyLong_CheckExact(values_[i])) {
    int overflow = 0;
    value = PyLong_AsLongLongAndOverflow(values_[i], &overflow);
    if (overflow == 0) return value;
    RaiseTypeError(signature_.function_, "needs an integer of 64 bits for '",
                   Text(signature_.names_[i]), "', not a larger one");
  }
  // The cast would cut the fraction off a NumPy float.
  const bool is_whole = IntoPython([&] {
    return nb::try_cast((*this)[i], value) &&
           (!PyArray_IsScalar(values_[i], Floating) ||
            (*this)[i].equal(nb::int_(value)));
  });
  if (!is_whole) RaiseWrongType(i, "an integer of 64 bits");
  return value;
}

std::vector<int64_t> Arguments::Integers(size_t i) const {
  std::vector<int64_t> values;
  if (!IntoPython([&] { return nb::try_cast((*this)[i], values); }))
    RaiseWrongType(i, "a sequence of integers of 64 bits");
  return values;
}

std::vector<int64_t> Arguments::Axes(size_t i, size_t rank) const {
  if (values_[i] == Py_None) {
    std::vector<int64_t> all(rank);
    std::iota(all.begin(), all.end(), 0);
    return all;
  }
  if (PyTuple_Check(values_[i]) || PyList_Check(values_[i])) return Integers(i);
  return {ConvertInteger(i)};
}

bool Arguments::ConvertFlag(size_t i) const {
  const int truth = IntoPython([&] { return PyObject_IsTrue(values_[i]); });
  if (truth < 0) throw nb::python_error();
  return truth != 0;
}

std::string_view Arguments::ConvertString(size_t i) const {
  std::string_view text;
  if (!nb::try_cast((*this)[i], text, /*convert=*/false))
    RaiseWrongType(i, "a string");
  return text;
}

void Arguments::RaiseWrongType(size_t i, const char* wanted) const {
  RaiseTypeError(signature_.function_, "needs ", wanted, " for '",
                 Text(signature_.names_[i]), "', not this ",
                 Py_TYPE(values_[i])->tp_name);
}

PyObject* CallFunction(Function function, const Signature& signature,
                       PyObject* const* given, size_t positional,
                       PyObject* keywords) {
  const InsideGate inside;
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

void AddFunction(nb::module_& m, const Signature& signature, Entry entry,
                 const char* declaration, const char* doc,
                 const Overloads& overloads) {
  const char* const name = signature.function();
  // Python keeps pointers to `text` and `method` for as long as it runs.
  const auto* const text =
      new std::string(absl::StrCat(signature.ToString(), "\n\n", doc));
  auto* const method = new PyMethodDef{
      name, reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(entry)),
      METH_FASTCALL | METH_KEYWORDS, text->c_str()};
  m.attr(name) = Own(
      PyCFunction_NewEx(method, m.ptr(), nb::object(m.attr("__name__")).ptr()));
  m.attr("_declarations")[declaration] = overloads;
}

}  // namespace pluck::python
