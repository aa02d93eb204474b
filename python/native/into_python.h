// Calls that may give up the GIL and take it back, as any Python code may.
//
// While the interpreter exits, Python ends a daemon thread that asks for the
// GIL by pthread_exit. That unwinds the stack: it aborts the process at a
// destructor, and drops references with no GIL. Here such a thread sleeps until
// the process is gone, as it does by itself from Python 3.14 on.

#ifndef PLUCK_PYTHON_NATIVE_INTO_PYTHON_H_
#define PLUCK_PYTHON_NATIVE_INTO_PYTHON_H_

#include <unistd.h>

#include <exception>

#include "pluck/python/native/binding.h"

namespace pluck::python {

// Returns call(). Not inlined, because a caller that is noexcept would abort
// before the guard could act.
template <typename Call>
[[gnu::noinline]] auto IntoPython(const Call& call) {
  struct Guard {
    ~Guard() {
      while (!returned && std::uncaught_exceptions() == 0) pause();
    }
    bool returned = false;
  } guard;
  auto result = call();
  guard.returned = true;
  return result;
}

// A function of one of the package's Python modules, found on first use.
class PythonFunction {
 public:
  constexpr PythonFunction(const char* module, const char* name)
      : module_(module), name_(name) {}

  template <typename... Handles>
  [[gnu::noinline]] nb::object operator()(const Handles&... arguments) {
    if (function_ == nullptr) {
      const nb::object module =
          Own(IntoPython([&] { return PyImport_ImportModule(module_); }));
      function_ = nb::object(module.attr(name_)).release().ptr();
    }
    PyObject* const given[] = {nb::handle(arguments).ptr()...};
    return Own(IntoPython([&] {
      return PyObject_Vectorcall(function_, given, sizeof...(arguments),
                                 nullptr);
    }));
  }

 private:
  const char* module_;
  const char* name_;
  Shared<PyObject*> function_ = nullptr;
};

// The name of an attribute, made on first use. Threads may race to make it. A
// static variable's own lock could deadlock with the garbage collector.
class AttributeName {
 public:
  constexpr explicit AttributeName(const char* text) : text_(text) {}

  PyObject* get() {
    if (name_ == nullptr)
      name_ = Own(PyUnicode_InternFromString(text_)).release().ptr();
    return name_;
  }

 private:
  const char* text_;
  Shared<PyObject*> name_ = nullptr;
};

}  // namespace pluck::python

#endif  // PLUCK_PYTHON_NATIVE_INTO_PYTHON_H_
