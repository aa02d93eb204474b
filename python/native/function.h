// Defines Python functions whose arguments cost next to nothing to bind.
//
//   nb::object PyTake(const Arguments& a) { ... a[0] ... a.Integer(1) ... }
//
//   Define<PyTake>(m, "take(x: _Input, axis: int = 0) -> _Array", "Help.");
//
// That declaration is the only place where the function's name, parameters and
// types are written. The package exports every name that has no leading
// underscore, and python/update_stub writes _native.pyi from the declarations.
// The aliases, such as _Input, are in python/stub.py.
//
// nanobind's own functions spend a sixth of a tiny call on matching keywords
// and defaults, enough to make the call slower than NumPy's methods. They also
// cannot be pickled, and their errors do not name the wrong argument.

#ifndef PLUCK_PYTHON_NATIVE_FUNCTION_H_
#define PLUCK_PYTHON_NATIVE_FUNCTION_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pluck/python/native/binding.h"

namespace pluck::python {

class Signature {
 public:
  static constexpr size_t kMaxParameters = 12;

  // `declaration` is what follows "def" in Python. Required parameters come
  // first, and a default is None, False, True, an integer or a 'string'.
  explicit Signature(std::string_view declaration);

  const char* function() const { return function_; }

  // The declaration without its types: "name(a, b=0, *, c=None)".
  std::string ToString() const;

 private:
  friend class Arguments;

  void AddParameter(std::string_view text);
  size_t IndexOf(PyObject* keyword, size_t likely_from) const;

  const char* function_;
  size_t positional_ = 0;  // How many parameters come before the "*".
  size_t count_ = 0;
  size_t required_ = 0;
  // These objects are never freed. The names are interned, as a call's keywords
  // usually are, so comparing pointers finds most keywords.
  std::array<PyObject*, kMaxParameters> names_ = {};
  std::array<PyObject*, kMaxParameters> fallbacks_ = {};
  // The fallbacks that are integers or strings, already converted.
  std::array<int64_t, kMaxParameters> integers_ = {};
  std::array<std::string_view, kMaxParameters> strings_ = {};
};

// The value of each parameter in one call, by its position in the signature.
// Anything wrong raises a TypeError that names the parameter.
class Arguments {
 public:
  Arguments(const Signature& signature, PyObject* const* given,
            size_t positional, PyObject* keywords);

  nb::handle operator[](size_t i) const { return values_[i]; }
  nb::tuple AsTuple() const;
  int64_t Integer(size_t i) const {
    return IsFallback(i) ? signature_.integers_[i] : ConvertInteger(i);
  }
  std::optional<int64_t> IntegerOrNone(size_t i) const {
    return values_[i] == Py_None ? std::nullopt
                                 : std::optional(ConvertInteger(i));
  }
  std::string_view String(size_t i) const {
    return IsFallback(i) ? signature_.strings_[i] : ConvertString(i);
  }

  std::vector<int64_t> Integers(size_t i) const;
  // An integer or a sequence of them. None means all `rank` axes.
  std::vector<int64_t> Axes(size_t i, size_t rank) const;
  bool Flag(size_t i) const { return values_[i] != Py_False && ConvertFlag(i); }

 private:
  bool IsFallback(size_t i) const {
    return values_[i] == signature_.fallbacks_[i];
  }
  int64_t ConvertInteger(size_t i) const;
  std::string_view ConvertString(size_t i) const;
  bool ConvertFlag(size_t i) const;
  void BindKeywords(PyObject* const* given, size_t positional,
                    PyObject* keywords);
  [[noreturn]] void RaiseWrongType(size_t i, const char* wanted) const;

  const Signature& signature_;
  std::array<PyObject*, Signature::kMaxParameters> values_;
};

using Function = nb::object (*)(const Arguments& arguments);
using Entry = PyObject* (*)(PyObject*, PyObject* const*, Py_ssize_t, PyObject*);

// Returns the result to Python, or sets its exception and returns null.
PyObject* CallFunction(Function function, const Signature& signature,
                       PyObject* const* given, size_t positional,
                       PyObject* keywords);

// For type checkers, where the type of the result depends on the arguments.
// Each overload has only the parameters in which it differs from the function's
// declaration: "(axis: None = None) -> int".
using Overloads = std::vector<const char*>;

void AddFunction(nb::module_& m, const Signature& signature, Entry entry,
                 const char* declaration, const char* doc,
                 const Overloads& overloads);

// Adds `kFunction` to the module. Each `kFunction` can be defined only once.
template <Function kFunction>
void Define(nb::module_& m, const char* declaration, const char* doc,
            const Overloads& overloads = {}) {
  static const Signature* signature = nullptr;
  signature = new Signature(declaration);
  const Entry entry = [](PyObject* /*module*/, PyObject* const* given,
                         Py_ssize_t count, PyObject* keywords) {
    return CallFunction(kFunction, *signature, given, count, keywords);
  };
  AddFunction(m, *signature, entry, declaration, doc, overloads);
}

}  // namespace pluck::python

#endif  // PLUCK_PYTHON_NATIVE_FUNCTION_H_
