// Keeps daemon threads out of pluck's calls while the interpreter exits.
//
// Reading a tensor calls PyTorch, which gives up the GIL. If a daemon thread
// asks for it back after the interpreter has begun to exit, PyTorch aborts. So
// once every atexit handler has run, the gate closes: calls that are under way
// finish, and a thread that starts another sleeps until the process is gone.

#ifndef PLUCK_PYTHON_NATIVE_EXIT_GATE_H_
#define PLUCK_PYTHON_NATIVE_EXIT_GATE_H_

#include "pluck/python/native/binding.h"

namespace pluck::python {

// One lives for the length of each call. Only while holding the GIL.
class InsideGate {
 public:
  InsideGate() {
    ++calls_;  // First, so that a gate that closes now waits for this call.
    if (is_closed_ && depth_ == 0) SleepUnlessExiting();
    ++depth_;
  }
  InsideGate(const InsideGate&) = delete;
  InsideGate& operator=(const InsideGate&) = delete;
  ~InsideGate() {
    --depth_;
    --calls_;
  }

  // Makes the gate close at exit.
  static void Install();

 private:
  static void Close();
  static void SleepUnlessExiting();

  static inline Shared<bool> is_closed_ = false;
  static inline Shared<int> calls_ = 0;
  static inline thread_local int depth_ = 0;
};

}  // namespace pluck::python

#endif  // PLUCK_PYTHON_NATIVE_EXIT_GATE_H_
