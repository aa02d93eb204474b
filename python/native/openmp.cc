#include "pluck/python/native/openmp.h"

#include <dlfcn.h>

#include <algorithm>
#include <memory>

#include "pluck/dispatch/access.h"
#include "pluck/dispatch/shares.h"
#include "pluck/dispatch/tbb/threads.h"
#include "pluck/python/native/function.h"
#include "pluck/python/native/into_python.h"
#include "pluck/python/native/settings.h"

namespace pluck::python {

namespace {

// pluck links with no OpenMP runtime, and finds PyTorch's own. LLVM's and
// Intel's have GNU's entry point too.
struct Runtime {
  void (*parallel)(void (*body)(void*), void* data, unsigned threads,
                   unsigned flags);
  int (*thread_number)();
  int (*thread_count)();  // As torch.get_num_threads().
};

Runtime runtime = {};
thread_local bool is_borrowing = false;

// OpenMP ends the process if the system refuses it a thread. So each calling
// thread makes a trial before its team grows, and never grows it after a
// refusal.
bool MayStartTeam(size_t threads) {
  thread_local size_t largest = 1;
  thread_local bool was_refused = false;
  if (threads > largest && !was_refused) {
    was_refused = !internal::HasRoomForThreads(threads - largest);
    if (!was_refused) largest = threads;
  }
  return threads <= largest;
}

class OpenMpExecutor final : public Executor {
 public:
  // `fallback` is for when OpenMP has no room. It may be null, for serial.
  OpenMpExecutor(size_t most, Executor* fallback)
      : most_(most), fallback_(fallback) {}

  size_t Concurrency() const override {
    return std::min<size_t>(most_, runtime.thread_count());
  }

  void ParallelFor(size_t count, internal::Shares::Task task) override {
    const bool has_team = MayStartTeam(runtime.thread_count());
    if (!has_team && fallback_ != nullptr)
      return fallback_->ParallelFor(count, task);
    const size_t runners = std::min(count, Concurrency());
    internal::Shares shares(count, runners);
    if (!has_team) return shares.Run(0, task);
    auto run = [&] {
      const auto runner = static_cast<size_t>(runtime.thread_number());
      if (runner < runners) shares.Run(runner, task);
    };
    // The whole team starts, because one of another size would be made anew.
    runtime.parallel([](void* body) { (*static_cast<decltype(run)*>(body))(); },
                     &run, /*threads=*/0, /*flags=*/0);
  }

 private:
  const size_t most_;
  Executor* const fallback_;
};

template <typename Pointer>
bool Find(void* library, const char* name, Pointer& function) {
  function = reinterpret_cast<Pointer>(dlsym(library, name));
  return function != nullptr;
}

nb::object FindOpenMp(const Arguments& a) {
  static PythonFunction encode("os", "fsencode");
  void* const library = dlopen(nb::cast<nb::bytes>(encode(a[0])).c_str(),
                               RTLD_LAZY | RTLD_NOLOAD);
  Runtime found = {};
  if (library != nullptr && Find(library, "GOMP_parallel", found.parallel) &&
      Find(library, "omp_get_thread_num", found.thread_number) &&
      Find(library, "_ZN2at15get_num_threadsEv", found.thread_count)) {
    runtime = found;
  }
  return nb::bool_(runtime.parallel != nullptr);
}

PyObject* CallBorrowing(PyObject* function, PyObject* const* given,
                        Py_ssize_t count, PyObject* keywords) {
  const bool was_borrowing = std::exchange(is_borrowing, true);
  ++borrowing_calls;
  PyObject* const result = IntoPython(
      [&] { return PyObject_Vectorcall(function, given, count, keywords); });
  --borrowing_calls;
  is_borrowing = was_borrowing;
  return result;
}

nb::object OnOpenMp(const Arguments& a) {
  static PyMethodDef method = {"on_openmp",
                               reinterpret_cast<PyCFunction>(
                                   reinterpret_cast<void (*)()>(CallBorrowing)),
                               METH_FASTCALL | METH_KEYWORDS, nullptr};
  return runtime.parallel == nullptr
             ? nb::borrow(a[0])
             : Own(PyCFunction_New(&method, a[0].ptr()));
}

}  // namespace

Context WithBorrowedThreads(const Context& context) {
  if (!is_borrowing || internal::InForkedChild()) return context;
  return context.WithExecutor(std::make_shared<OpenMpExecutor>(
      ChosenThreads() != 0 ? ChosenThreads() : SIZE_MAX,
      internal::Access::ExecutorOf(context)));
}

void BindOpenMp(nb::module_& m) {
  Define<FindOpenMp>(m, "_find_openmp(library: str) -> bool",
                     "Whether PyTorch's loaded extension uses OpenMP.");
  Define<OnOpenMp>(m, "_on_openmp(function: _Function) -> _Function",
                   "The function, made to run on PyTorch's OpenMP threads if "
                   "_find_openmp found them.");
}

}  // namespace pluck::python
