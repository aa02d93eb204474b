// One call of an operator from Python: its context, and who holds the GIL.

#ifndef PLUCK_PYTHON_NATIVE_OPERATOR_CALL_H_
#define PLUCK_PYTHON_NATIVE_OPERATOR_CALL_H_

#include <cstdint>
#include <optional>

#include "pluck/dispatch/context.h"
#include "pluck/python/native/binding.h"
#include "pluck/python/native/explain.h"
#include "pluck/python/native/into_python.h"
#include "pluck/python/native/openmp.h"
#include "pluck/python/native/settings.h"

namespace pluck::python {

// Made and destroyed while holding the GIL.
class OperatorCall {
 public:
  // The operator will read `input_bytes`.
  explicit OperatorCall(int64_t input_bytes)
      : settings_(CurrentSettings()), bytes_(input_bytes) {
    if (AnyThreadExplains()) changed_ = WithThisThreadsTrace(context());
    if (AnyThreadBorrows()) changed_ = WithBorrowedThreads(context());
  }

  // It stays as it is, even if another thread changes the settings.
  const Context& context() const {
    return changed_ ? *changed_ : *settings_.context;
  }

  // Returns work(), which makes its output before it reads anything.
  template <typename Work>
  auto Run(const Work& work) {
    const HoldAtExit at_exit = {*this};
    return work();
  }

  // The same for work that first scans its input. If that is long, other Python
  // threads run meanwhile.
  template <typename Work>
  auto RunScan(const Work& work) {
    ReleaseIfLong(0);
    return Run(work);
  }

  // For the work, when it needs Python again to make its output...
  void HoldGil() {
    if (thread_ == nullptr) return;
    thread_ = IntoPython([&] {
      PyEval_RestoreThread(thread_);
      return nullptr;
    });
  }

  // ...and then goes on to touch this many more bytes.
  void ReleaseIfLong(int64_t bytes) {
    // Taking the GIL back from a busy thread costs more than less work would.
    constexpr int64_t kLongWork = 128 << 10;
    bytes_ += bytes;
    if (bytes_ >= kLongWork && thread_ == nullptr)
      thread_ = PyEval_SaveThread();
  }

 private:
  struct HoldAtExit {
    ~HoldAtExit() { call.HoldGil(); }
    OperatorCall& call;
  };

  const Settings settings_;
  int64_t bytes_;
  std::optional<Context> changed_;
  PyThreadState* thread_ = nullptr;  // While the GIL is released.
};

}  // namespace pluck::python

#endif  // PLUCK_PYTHON_NATIVE_OPERATOR_CALL_H_
