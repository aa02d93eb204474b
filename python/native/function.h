// Defines Python functions whose arguments cost next to nothing to bind.
//
// nanobind takes a sixth of a tiny call to match keywords and defaults, which
// is the margin by which such a call would lose to NumPy's own methods.
// Its functions also cannot be pickled, and do not name a wrong argument.

#ifndef PLUCK_PYTHON_NATIVE_FUNCTION_H_
#define PLUCK_PYTHON_NATIVE_FUNCTION_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pluck/python/native/binding.h"

namespace pluck::python {

struct Parameter {
  const char* name;
  nb::object fallback = {};  // Invalid if it is required.
};

class Signature {
 public:
  static constexpr size_t kMaxParameters = 8;

  // Only the first `positional` may be given without their names.
  Signature(const char* function, size_t positional,
            std::initializer_list<Parameter> parameters);

  // "name(a, b=0, *, c=None)".
  std::string ToString() const;

 private:
  friend class Arguments;

  size_t IndexOf(PyObject* keyword, size_t likely_from) const;

  const char* function_;
  size_t positional_;
  size_t count_ = 0;
  size_t required_ = 0;  // They come first.
  // These are never freed. The names are interned, as a call's keywords usually
  // are.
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

void AddFunction(nb::module_& m, const char* name, const Signature& signature,
                 Entry entry, const char* doc);

// Adds `kFunction` to the module, once.
template <Function kFunction>
void Define(nb::module_& m, const char* name, size_t positional,
            std::initializer_list<Parameter> parameters, const char* doc) {
  static const Signature* signature = nullptr;
  signature = new Signature(name, positional, parameters);
  const Entry entry = [](PyObject* /*module*/, PyObject* const* given,
                         Py_ssize_t count, PyObject* keywords) {
    return CallFunction(kFunction, *signature, given, count, keywords);
  };
  AddFunction(m, name, *signature, entry, doc);
}

}  // namespace pluck::python

#endif  // PLUCK_PYTHON_NATIVE_FUNCTION_H_
