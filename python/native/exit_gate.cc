#include "pluck/python/native/exit_gate.h"

#include <pthread.h>
#include <unistd.h>

namespace pluck::python {
namespace {

// Whether this is the thread that runs the atexit handlers.
thread_local bool is_exiting = false;

}  // namespace

// Python drops the arguments of the handlers after the last has run. Closing
// any sooner could stop a thread that another handler waits for.
void InsideGate::Install() {
  static PyMethodDef handler = {"at_exit",
                                [](PyObject* /*self*/, PyObject* /*closer*/) {
                                  is_exiting = true;
                                  return nb::none().release().ptr();
                                },
                                METH_O, nullptr};
  // A forked child has none of the other threads' calls to wait for.
  pthread_atfork(nullptr, nullptr, [] { calls_ = depth_; });
  nb::module_::import_("atexit").attr("register")(
      Own(PyCFunction_New(&handler, nullptr)),
      nb::capsule(&calls_, [](void* /*unused*/) noexcept {
        if (is_exiting) Close();
      }));
}

void InsideGate::Close() {
  if (PyDict_GetItemString(PyImport_GetModuleDict(), "torch") == nullptr)
    return;
  is_closed_ = true;
  // A call may be stuck in the user's own code, such as an `__array__`.
  constexpr int kMostMilliseconds = 5000;
  for (int i = 0; i < kMostMilliseconds && calls_ > depth_; ++i) {
    const nb::gil_scoped_release release;
    usleep(1000);
  }
}

void InsideGate::SleepUnlessExiting() {
  if (is_exiting) return;
  --calls_;
  PyEval_SaveThread();
  for (;;) pause();
}

}  // namespace pluck::python
