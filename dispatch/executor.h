// How a host lends pluck its threads.
//
//   class OneByOne : public Executor {
//     void ParallelFor(size_t n, absl::FunctionRef<void(size_t)> f) override {
//       for (size_t i = 0; i < n; ++i) f(i);
//     }
//     size_t Concurrency() const override { return 1; }
//   };
//   Context context = Context().WithExecutor(std::make_shared<OneByOne>());

#ifndef PLUCK_DISPATCH_EXECUTOR_H_
#define PLUCK_DISPATCH_EXECUTOR_H_

#include <cstddef>

#include "absl/functional/function_ref.h"

namespace pluck {

// Both calls may come from several threads at once. Results never depend on the
// executor.
class Executor {
 public:
  virtual ~Executor() = default;

  // Calls task(i) once for each i in [0, count), and returns when all are done.
  // Any order on any threads will do: tasks never wait for each other, never
  // throw, and need up to 64 KiB of stack.
  virtual void ParallelFor(size_t count,
                           absl::FunctionRef<void(size_t)> task) = 0;

  // How many tasks can run at once. Only work that is large enough is split.
  virtual size_t Concurrency() const = 0;

  // Whether the threads go to sleep within about a millisecond of their last
  // task. If so, a short call after a pause runs on the caller alone, because
  // waking them would cost more than they could gain.
  virtual bool SleepsWhenIdle() const { return false; }
};

}  // namespace pluck

#endif  // PLUCK_DISPATCH_EXECUTOR_H_
